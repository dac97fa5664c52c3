# A knight starts in a corner, and visits every square once. row[k] and column[k] say where it is after k - 1 jumps.
# It shows two variables that make one square, and a picture that is worked out from them.
#
#   $ cmodel count models/knights_tour.yaml -D n=5
#   304
name: Knight's tour
params: {n: 8}
variables:
  row: {shape: [n * n], domain: 1..n}
  column: {shape: [n * n], domain: 1..n}
constraints:
  - the knight starts in the corner: row[1] == 1 and column[1] == 1
  - no square is visited twice: all_different(n * row[k] + column[k] for k in 1..n * n)
  - each step is a knight's jump: all(abs(row[k] - row[k + 1]) * abs(column[k] - column[k + 1]) == 2 for k in 1..n * n - 1)
picture:
  numbers: "[[sum(k * (row[k] == r and column[k] == c) for k in 1..n * n) for c in 1..n] for r in 1..n]"
