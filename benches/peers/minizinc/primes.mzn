array[1..5] of var 0..9: d;
var int: p = sum(k in 1..5)(pow(10, 5 - k) * d[k]);
constraint d[1] > 0 /\ d[1] = d[5] /\ d[2] = d[4];
constraint forall(k in 2..316)(p mod k != 0);
