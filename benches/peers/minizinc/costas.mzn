include "alldifferent.mzn";
int: n;
array[1..n] of var 1..n: x;
constraint alldifferent(x);
constraint forall(d in 1..n - 1)(alldifferent(i in 1..n - d)(x[i + d] - x[i]));
solve :: int_search(x, first_fail, indomain_min) satisfy;
