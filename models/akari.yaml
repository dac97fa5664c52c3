# Akari: place lamps so that every white cell is lit, and no lamp shines on another. A lamp lights its row and column
# as far as the walls. A number counts the lamps beside its wall. `--data clue=FILE` takes a drawing of any size.
#
#   $ cmodel count models/akari.yaml
#   1
name: Akari
params:
  white: -2
  clue:
    legend: {".": white}
    grid: |
      #....1#
      2..#...
      .......
      #..0..0
      .......
      ...1..0
      0#....1
  rows: len(clue)
  columns: len(clue[1])
  cells: "[[r, c] for r in 1..rows for c in 1..columns]"
  open: "[[x == white for x in row] for row in clue]"
variables:
  lamp: {shape: [rows, columns], domain: bool}
define:
  # The lamps between cell k and the next wall, in each direction along a line.
  "before(line, gaps, k)": "[line[k - d] for d in 1..leading(gaps[k - e] for e in 1..k - 1)]"
  "after(line, gaps, k)": "[line[k + d] for d in 1..leading(gaps[k + e] for e in 1..len(line) - k)]"
  "sight(line, gaps, k)": any(before(line, gaps, k), after(line, gaps, k))
  "is_lit(r, c)": sight(lamp[r], open[r], c) or sight(lamp[.., c], open[.., c], r)
  "starts(gaps, k)": gaps[k] and (k == 1 or not gaps[k - 1])
constraints:
  - a wall never has a lamp: all(not lamp[r, c] for r, c in cells if not open[r, c])
  - the wall in row {r}, column {c} has {clue[r, c]} lamp(s) beside it:
      all(count(neighbours(lamp, r, c)) == clue[r, c] for r, c in cells if clue[r, c] >= 0)
  - lamps in row {r} must not shine on each other:
      all(sum(lamp[r, c], after(lamp[r], open[r], c)) <= 1 for r, c in cells if starts(open[r], c))
  - lamps in column {c} must not shine on each other:
      all(sum(lamp[r, c], after(lamp[.., c], open[.., c], r)) <= 1 for r, c in cells if starts(open[.., c], r))
  - some lamp must light row {r}, column {c}: all(lamp[r, c] or is_lit(r, c) for r, c in cells if open[r, c])
picture: {numbers: clue, blank: [-1, white], shade: "[[not x for x in row] for row in open]", circles: lamp}
# `cmodel generate -D rows=10 -D columns=10` sets a new puzzle from this model of a puzzle with its answer.
setter:
  params:
    rows: len(clue)
    columns: len(clue[1])
    cells: "[[r, c] for r in 1..rows for c in 1..columns]"
  variables:
    open: {shape: [rows, columns], domain: bool}
    lamp: {shape: [rows, columns], domain: bool}
  define:
    "sight(line, gaps, k)": any(line[j] and all(gaps[min(j, k)..max(j, k)]) for j in 1..len(line) if j != k)
    "drawn(r, c)": white if open[r, c] else count(neighbours(lamp, r, c))
  constraints:
    - about a fifth of the cells are walls: len(cells) - count(open) <= len(cells) * 22 // 100 + 1
    - the lamps light every white cell, and not each other:
        all(lamp[r, c] == (open[r, c] and not is_lit(r, c)) for r, c in cells)
  pattern: open
  sets:
    clue:
      value: "[[drawn(r, c) for c in 1..columns] for r in 1..rows]"
      plainer: "[[white if x else -1 for x in row] for row in open]"
