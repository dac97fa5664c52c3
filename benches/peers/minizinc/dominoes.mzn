int: n;
array[1..n, 1..n - 1] of var bool: across;
array[1..n - 1, 1..n] of var bool: down;
constraint forall(r, c in 1..n)(
  sum([down[i, c] | i in max(1, r - 1)..min(n - 1, r)] ++ [across[r, j] | j in max(1, c - 1)..min(n - 1, c)]) = 1
);
solve satisfy;
