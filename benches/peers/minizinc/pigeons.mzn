int: n;
array[1..n + 1, 1..n] of var bool: sits;
constraint forall(p in 1..n + 1)(sum(sits[p, ..]) = 1) /\ forall(h in 1..n)(sum(sits[.., h]) <= 1);
solve satisfy;
