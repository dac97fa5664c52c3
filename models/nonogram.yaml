# A nonogram: each clue gives the lengths of the runs of filled cells in its row or column.
# It shows ragged lists and `runs`.
#
#   $ cmodel hint models/nonogram.yaml
#   The solution is unique:
#
#   filled:
#     . # # . . . # # .
#     # # # # . # # # #
#     # # # # # # # # #
#     # # # # # # # # #
#     . # # # # # # # .
#     . . # # # # # . .
#     . . . # # # . . .
#     . . . . # . . . .
name: A nonogram
params:
  rows: [[2, 2], [4, 4], [9], [9], [7], [5], [3], [1]]
  columns: [[3], [5], [6], [6], [6], [6], [6], [5], [3]]
variables:
  filled: {shape: [len(rows), len(columns)], domain: bool}
constraints:
  - row {r} has the runs {rows[r]}: all(runs(filled[r], rows[r]) for r in 1..len(rows))
  - column {c} has the runs {columns[c]}: all(runs(filled[.., c], columns[c]) for c in 1..len(columns))
