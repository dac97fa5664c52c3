include "alldifferent.mzn";
int: n;
array[1..n] of var 0..n * n: mark;
constraint mark[1] = 0 /\ forall(i in 1..n - 1)(mark[i] < mark[i + 1]);
constraint alldifferent(i, j in 1..n where i < j)(mark[j] - mark[i]);
constraint mark[2] - mark[1] < mark[n] - mark[n - 1];
var int: goal;
constraint goal = mark[n];
solve :: int_search(mark, input_order, indomain_min) minimize goal;
