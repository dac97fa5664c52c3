# Hitori: shade cells so that no number is left twice in a row or column. Shaded cells don't touch along an edge, and
# the others hang together. `--data clue=FILE` takes a drawing of any size.
#
#   $ cmodel count models/hitori.yaml
#   1
name: Hitori
params:
  clue:
    grid: |
      2 3 5 1 4 4 7
      4 1 3 7 5 2 7
      4 2 5 3 3 5 1
      1 1 6 4 3 2 2
      7 4 5 1 1 6 1
      3 4 7 5 5 1 4
      2 7 5 6 4 1 5
  rows: len(clue)
  columns: len(clue[1])
variables:
  shaded: {shape: [rows, columns], domain: bool}
define:
  "once(line, numbers, n)": count(not line[k] for k in 1..len(line) if numbers[k] == n) <= 1
constraints:
  - row {r} keeps at most one {n} unshaded: all(once(shaded[r], clue[r], n) for r in 1..rows for n in 1..max(clue[r]))
  - column {c} keeps at most one {n} unshaded:
      all(once(shaded[.., c], clue[.., c], n) for c in 1..columns for n in 1..max(clue[.., c]))
  - if row {r}, column {c} is shaded, the cells beside it are not:
      all(shaded[r, c] -> not any(neighbours(shaded, r, c)) for r in 1..rows for c in 1..columns)
  - the unshaded cells hang together: connected([[not x for x in row] for row in shaded])
picture: {numbers: clue, shade: shaded}
# `cmodel generate -D rows=8 -D columns=8` sets a new puzzle from this model of a puzzle with its answer.
setter:
  params:
    rows: len(clue)
    columns: len(clue[1])
    cells: "[[r, c] for r in 1..rows for c in 1..columns]"
  variables:
    shaded: {shape: [rows, columns], domain: bool}
    number: {shape: [rows, columns], domain: "1..max(rows, columns)"}
  define:
    kept: "[[0 if shaded[r, c] else number[r, c] for c in 1..columns] for r in 1..rows]"
    "repeats(r, c)": any(x == number[r, c] for x in kept[r] + kept[.., c])
  constraints:
    - no row keeps a number twice: all(all_different_except(row, 0) for row in kept)
    - no column keeps a number twice: all(all_different_except(column, 0) for column in transposed(kept))
    - a shaded cell repeats a number that is kept: all(shaded[r, c] -> repeats(r, c) for r, c in cells)
    - shaded cells lie apart: all(shaded[r, c] -> not any(neighbours(shaded, r, c)) for r, c in cells)
    - the unshaded cells hang together: connected([[not x for x in row] for row in shaded])
  pattern: shaded
  sets: {clue: number}
