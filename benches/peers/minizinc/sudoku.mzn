include "alldifferent.mzn";
int: box;
int: n = box * box;
array[1..n, 1..n] of int: clue;
array[1..n, 1..n] of var 1..n: x;
constraint forall(r, c in 1..n where clue[r, c] > 0)(x[r, c] = clue[r, c]);
constraint forall(i in 1..n)(alldifferent(x[i, ..]) :: domain /\ alldifferent(x[.., i]) :: domain);
constraint forall(r, c in 0..box - 1)(alldifferent(i, j in 1..box)(x[r * box + i, c * box + j]) :: domain);
solve satisfy;
