# A nonogram: each clue gives the lengths of the runs of filled cells in its row or column.
# It shows ragged lists and `runs`.
#
#   $ cmodel hint models/nonogram.yaml
#   The solution is unique:
#
#    3  5  6  6  6  6  6  5  3
#    .  #  #  .  .  .  #  #  .  2 2
#    #  #  #  #  .  #  #  #  #  4 4
#   ...
name: A nonogram
params:
  rows: [[2, 2], [4, 4], [9], [9], [7], [5], [3], [1]]
  columns: [[3], [5], [6], [6], [6], [6], [6], [5], [3]]
variables:
  filled: {shape: [len(rows), len(columns)], domain: bool}
constraints:
  - row {r} has the runs {rows[r]}: all(runs(filled[r], rows[r]) for r in 1..len(rows))
  - column {c} has the runs {columns[c]}: all(runs(filled[.., c], columns[c]) for c in 1..len(columns))
picture: {shade: filled, row_notes: rows, column_notes: columns}
# `cmodel generate -D height=15 -D width=15` sets a new puzzle from this model of a puzzle with its answer.
setter:
  params: {height: len(rows), width: len(columns)}
  variables:
    filled: {shape: [height, width], domain: bool}
  define:
    "starts(line, k)": line[k] and (true if k == 1 else not line[k - 1])
    "lengths(line)": "[leading(line[k..len(line)]) if starts(line, k) else 0 for k in 1..len(line)]"
  constraints:
    - no line is empty: all(any(line) for line in filled + transposed(filled))
  pattern: filled
  sets:
    rows: {value: "[lengths(row) for row in filled]", without: 0}
    columns: {value: "[lengths(column) for column in transposed(filled)]", without: 0}
