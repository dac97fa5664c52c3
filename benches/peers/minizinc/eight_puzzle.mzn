array[1..9] of int: scrambled;
int: steps;
array[0..steps, 1..9] of var 0..8: tile;
array[0..steps] of var 1..9: gap;
constraint forall(p in 1..9)(tile[0, p] = scrambled[p] /\ tile[steps, p] = p mod 9 /\ (scrambled[p] = 0 -> gap[0] = p));
constraint forall(t in 1..steps)(
  (abs(gap[t] - gap[t - 1]) = 3 \/ abs(gap[t] - gap[t - 1]) = 1 /\ (gap[t] - 1) div 3 = (gap[t - 1] - 1) div 3) /\
  tile[t, gap[t]] = 0 /\ tile[t, gap[t - 1]] = tile[t - 1, gap[t]] /\
  forall(p in 1..9)(p != gap[t] /\ p != gap[t - 1] -> tile[t, p] = tile[t - 1, p]));
constraint forall(t in 2..steps)(gap[t] != gap[t - 2]);
solve :: int_search(gap, input_order, indomain_min) satisfy;
