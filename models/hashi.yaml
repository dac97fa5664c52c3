# Hashi: join the islands by straight bridges, single or double, that don't cross. An island's number is that of its
# bridges, and all islands hang together. `--data clue=FILE` takes a drawing of any size.
#
#   $ cmodel count models/hashi.yaml
#   1
name: Hashi
params:
  clue:
    grid: |
      4.4..2..3
      .........
      4.5...6.5
      .........
      ..4...4..
      2..3.4...
      ..2.....1
      2..4.4...
      ....1.4.2
  rows: len(clue)
  columns: len(clue[1])
  cells: "[[r, c] for r in 1..rows for c in 1..columns]"
variables:
  across: {shape: [rows, columns - 1], domain: 0..2}
  down: {shape: [rows - 1, columns], domain: 0..2}
define:
  "at(line, k)": line[k] if k in 1..len(line) else 0
  "ends(line, k)": "[at(line, k - 1), at(line, k)]"
  "above_zero(matrix)": "[[x > 0 for x in row] for row in matrix]"
constraints:
  - the island in row {r}, column {c} has {clue[r, c]} bridge(s):
      all(sum(ends(across[r], c), ends(down[.., c], r)) == clue[r, c] for r, c in cells if clue[r, c] > 0)
  - a level bridge never ends on the water, as in row {r}, column {c}:
      all(all_equal(ends(across[r], c)) for r, c in cells if clue[r, c] == 0)
  - an upright bridge never ends on the water, as in row {r}, column {c}:
      all(all_equal(ends(down[.., c], r)) for r, c in cells if clue[r, c] == 0)
  - bridges do not cross in row {r}, column {c}:
      all(at(across[r], c) == 0 or at(down[.., c], r) == 0 for r, c in cells if clue[r, c] == 0)
  - the bridges join all the islands: connected(lattice(above_zero(across), above_zero(down)))
picture: {numbers: clue, blank: 0, circles: above_zero(clue), lines: [across, down]}
called: {across: [no bridge, a single bridge, a double bridge], down: [no bridge, a single bridge, a double bridge]}
