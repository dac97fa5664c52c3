# The puzzle of q3.yaml as a textbook 0-1 model: one Boolean for each cell and kind of balloon.
# It shows slices, Booleans as numbers, and that the `balloon` kind is only shorthand.
#
#   $ cmodel count models/balloon_zero_one.yaml
#   96
name: Balloons as a 0-1 model
params:
  usable:
    legend: {".": 1, "#": 0}
    grid: |
      ....
      .##.
      .##.
      ....
  lever: [-2, -1, 1, 2]
  lift: [6, 3, 2, 1]
  stock: [1, 2, 2, 6]
  n: max(len(usable), len(usable[1]), len(lever))
  kinds: max(len(lift), len(stock))
variables:
  put: {shape: [n, n, kinds], domain: bool}   # row, column, kind
define:
  "load(r, c)": sum(lift[k] * put[r, c, k] for k in 1..kinds)
constraints:
  - row {r}, column {c} holds at most {usable[r, c]} balloon(s):
      all(sum(put[r, c]) <= usable[r, c] for r in 1..n for c in 1..n)
  - there are {stock[k]} of kind {k}: all(sum(put[.., .., k]) == stock[k] for k in 1..kinds)
  - the top balances the bottom: sum(lever[r] * load(r, c) for r in 1..n for c in 1..n) == 0
  - the left balances the right: sum(lever[c] * load(r, c) for r in 1..n for c in 1..n) == 0
