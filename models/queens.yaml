# n queens, of which no two attack each other; queen[i] is the column of the one in row i.
# It shows params and `all_different` over expressions. The counts are OEIS A000170.
#
#   $ cmodel count models/queens.yaml
#   92
#   $ cmodel count models/queens.yaml -D n=10
#   724
name: Queens
params: {n: 8}
variables:
  queen: {shape: [n], domain: 1..n}
constraints:
  - no two queens share a column: all_different(queen)
  - no two queens share a rising diagonal: all_different(queen[i] + i for i in 1..n)
  - no two queens share a falling diagonal: all_different(queen[i] - i for i in 1..n)
picture:
  circles: "[[2 * (queen[r] == c) for c in 1..n] for r in 1..n]"
