% Gecode's integers have 32 bits, so each power of ten is reduced first.
array[1..10] of var 0..9: d;
constraint d[1] > 0;
constraint forall(k in 1..10)(sum(i in 1..k)(pow(10, k - i) mod k * d[i]) mod k = 0);
