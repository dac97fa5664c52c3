# Masyu: draw one loop through the centres of cells. It goes straight through a white pearl and turns just before or
# after. It turns on a black pearl, and goes straight through both next cells. `--data clue=FILE` takes a drawing.
#
#   $ cmodel count models/masyu.yaml
#   1
name: Masyu
clues:
  clue:
    size: [rows, columns]
    legend: {W: 1, B: 2}
    grid: |
      .......B
      ..W.....
      B.W.W.W.
      .......B
      WB..BW..
      ....W...
      .B.....W
      ....W...
variables:
  across: {shape: [rows, columns - 1], domain: bool}
  down: {shape: [rows - 1, columns], domain: bool}
define:
  "at(line, k)": line[k] if k in 1..len(line) else false
  "passes(line, k)": at(line, k - 1) and at(line, k)
  "white(line, k)": passes(line, k) and not (at(line, k - 2) and at(line, k + 1))
  "arm(line, k)": passes(line, k - 1) or passes(line, k + 1)
  "pearl(row, column, r, c)": (white(row, c) or white(column, r)) + 2 * (arm(row, c) and arm(column, r))
  clue: "[[pearl(across[r], down[.., c], r, c) for c in 1..columns] for r in 1..rows]"
constraints:
  - the lines make a single loop: loop(lattice(across, down))
picture: {circles: clue, lines: [across, down]}
called:
  clue: [no pearl, "a white pearl, where the loop goes straight and then turns next to it", "a black pearl, where the loop turns and then goes straight both ways"]
