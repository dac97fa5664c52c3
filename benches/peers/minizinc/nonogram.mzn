include "regular.mzn";
int: n;
array[1..n, int] of int: rows;
array[1..n, int] of int: columns;
% 1 is empty and 2 filled. A state is a place in the clue, spelt out with single gaps.
array[1..n, 1..n] of var 1..2: x;
predicate runs(array[int] of var int: line, array[int] of int: clue) = let {
  array[int] of int: word = [1] ++ [if j > k then 1 else 2 endif | k in clue where k > 0, j in 1..k + 1];
  int: last = length(word);
} in regular(line, last, 2, array2d(1..last, 1..2, [
  if s < last /\ word[min(s + 1, last)] = v then s + 1 elseif v = 1 /\ word[s] = 1 then s else 0 endif
  | s in 1..last, v in 1..2]), 1, max(1, last - 1)..last);
constraint forall(i in 1..n)(runs(x[i, ..], rows[i, ..]) /\ runs(x[.., i], columns[i, ..]));
solve satisfy;
