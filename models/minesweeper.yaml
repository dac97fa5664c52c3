# Minesweeper: a number counts the mines in the eight cells around it. Where nothing is certain, the shares give each
# cell's exact chance of a mine. `cmodel hint --format svg` draws them on the board.
#
#   $ cmodel hint models/minesweeper.yaml --shares
#   262,890 solutions.
#   ...
#   mine[2,4]: true in 100%
#   mine[2,5]: false in 77.7%, true in 22.3%
#   ...
name: Minesweeper
params:
  mines: 10
  covered: -1
  seen:
    legend: {"?": covered}
    grid: |
      001?????
      001?????
      1122????
      ???1????
      ???212??
      ????????
      ????????
  rows: len(seen)
  columns: len(seen[1])
  open: "[[r, c] for r in 1..rows for c in 1..columns if seen[r, c] != covered]"
variables:
  mine: {shape: [rows, columns], domain: bool}
define:
  "around(r, c)": mine[max(1, r - 1)..min(rows, r + 1), max(1, c - 1)..min(columns, c + 1)]
constraints:
  - an open cell has no mine: all(not mine[r, c] for r, c in open)
  - row {r}, column {c} has {seen[r, c]} mine(s) around it: all(count(around(r, c)) == seen[r, c] for r, c in open)
  - the board has {mines} mine(s): count(mine) == mines
picture: {numbers: seen, blank: covered, shade: mine}
# `cmodel generate -D rows=9 -D columns=9` sets a new puzzle from this model of a puzzle with its answer.
setter:
  params:
    rows: len(seen)
    columns: len(seen[1])
  variables:
    mine: {shape: [rows, columns], domain: bool}
  constraints:
    - the board has its mines: count(mine) == mines
  pattern: mine
  sets:
    seen:
      value: "[[covered if mine[r, c] else count(around(r, c)) for c in 1..columns] for r in 1..rows]"
      plainer: "[[covered for x in row] for row in mine]"
