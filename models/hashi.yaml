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
# `cmodel generate -D rows=10 -D columns=10` sets a new puzzle from this model of a puzzle with its answer.
setter:
  params:
    rows: len(clue)
    columns: len(clue[1])
    cells: "[[r, c] for r in 1..rows for c in 1..columns]"
  variables:
    island: {shape: [rows, columns], domain: bool}
    across: {shape: [rows, columns - 1], domain: 0..2}
    down: {shape: [rows - 1, columns], domain: 0..2}
  define:
    "bridges(r, c)": sum(ends(across[r], c), ends(down[.., c], r))
    "is_passed(r, c)": all_equal(ends(across[r], c)) and all_equal(ends(down[.., c], r))
    "is_crossed(r, c)": at(across[r], c) > 0 and at(down[.., c], r) > 0
  constraints:
    - there are some islands: count(island) in 2..len(cells) * 3 // 10
    - islands lie apart: all(island[r, c] -> not any(neighbours(island, r, c)) for r, c in cells)
    - each island has a bridge: all(island[r, c] -> bridges(r, c) > 0 for r, c in cells)
    - bridges go straight over the water:
        all(island[r, c] or is_passed(r, c) and not is_crossed(r, c) for r, c in cells)
    - the bridges join all the islands: connected(lattice(above_zero(across), above_zero(down)))
  pattern: island
  sets:
    clue: "[[bridges(r, c) if island[r, c] else 0 for c in 1..columns] for r in 1..rows]"
