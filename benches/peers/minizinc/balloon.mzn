% With one `count` for each lift, Gecode is twice as fast as with `global_cardinality`.
include "count.mzn";
int: n;
array[1..n, 1..n] of 0..1: usable;
array[1..n] of int: lever;
array[int] of int: lift;
array[int] of int: stock;
array[1..n, 1..n] of var {0} union array2set(lift): cell;
constraint forall(r, c in 1..n where usable[r, c] = 0)(cell[r, c] = 0);
constraint forall(k in index_set(lift))(count(array1d(cell), lift[k]) = stock[k]);
constraint sum(r, c in 1..n)(lever[r] * cell[r, c]) = 0;
constraint sum(r, c in 1..n)(lever[c] * cell[r, c]) = 0;
solve satisfy;
