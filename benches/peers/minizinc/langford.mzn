include "alldifferent.mzn";
int: n;
array[1..n] of var 1..2 * n: first;
array[1..n] of var 1..2 * n: second;
constraint forall(k in 1..n)((second[k] = first[k] + k + 1) :: domain);
constraint alldifferent(first ++ second) :: domain;
solve :: int_search(first, first_fail, indomain_min) satisfy;
