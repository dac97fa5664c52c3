# The shortest ruler on which no two pairs of marks are the same distance apart (OEIS A003022).
# It shows an objective, and a constraint that keeps one of each ruler and its mirror image.
#
#   $ cmodel solve models/golomb.yaml -D n=7
#   ...
#   Objective: 25, proved optimal.
#   $ cmodel count models/golomb.yaml
#   4
name: A Golomb ruler
params: {n: 6}
variables:
  mark: {shape: [n], domain: 0..n * n}
constraints:
  - the first mark is at 0: mark[1] == 0
  - mark {i} comes before the next: all(mark[i] < mark[i + 1] for i in 1..n - 1)
  - no two pairs of marks are equally far apart: all_different(mark[j] - mark[i] for i in 1..n for j in i + 1..n)
  - the first gap is shorter than the last: mark[2] - mark[1] < mark[n] - mark[n - 1]
minimize: mark[n]
