# Magic squares: the numbers 1 to n * n, with the same sum in every row, column and diagonal.
# It shows a param that is worked out from another. Up to symmetry the counts are an eighth: OEIS A006052.
#
#   $ cmodel count models/magic_square.yaml
#   8
#   $ cmodel count models/magic_square.yaml -D n=4
#   7040
name: Magic squares
params:
  n: 3
  total: n * (n * n + 1) // 2
variables:
  square: {shape: [n, n], domain: 1..n * n}
constraints:
  - the square has each number once: all_different(square)
  - row {r} adds up to {total}: all(sum(square[r]) == total for r in 1..n)
  - column {c} adds up to {total}: all(sum(square[.., c]) == total for c in 1..n)
  - the falling diagonal adds up to {total}: sum(square[i, i] for i in 1..n) == total
  - the rising diagonal adds up to {total}: sum(square[i, n + 1 - i] for i in 1..n) == total
picture: {numbers: square}
symmetry:
  - move: {square: transposed(square)}
  - move: {square: reversed(square)}
