include "alldifferent.mzn";
int: n;
array[1..n, 1..n] of var 1..n: x;
constraint forall(i in 1..n)(alldifferent(x[i, ..]) /\ alldifferent(x[.., i]));
solve satisfy;
