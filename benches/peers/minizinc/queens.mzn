include "alldifferent.mzn";
int: n;
array[1..n] of var 1..n: q;
constraint alldifferent(q) /\ alldifferent(i in 1..n)(q[i] + i) /\ alldifferent(i in 1..n)(q[i] - i);
solve :: int_search(q, first_fail, indomain_min) satisfy;
