int: n;
array[1..n] of var 0..3: x;
constraint sum(i in 1..n)((i mod 7 + 1) * x[i]) = 4 * n;
solve satisfy;
