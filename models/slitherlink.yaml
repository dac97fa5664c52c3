# Slitherlink: draw one loop along the grid's edges. A number says how many of its cell's four sides the loop uses.
# `--data clue=FILE` takes a drawing of any size, and `cmodel generate -D rows=10 -D columns=10` sets a new puzzle.
#
#   $ cmodel count models/slitherlink.yaml
#   1
name: Slitherlink
clues:
  clue:
    size: [rows, columns]
    grid: |
      1....12
      ..2....
      11.3...
      ..2.010
      ..3...0
      22.0.1.
      .1...1.
variables:
  across: {shape: [rows + 1, columns], domain: bool}
  down: {shape: [rows, columns + 1], domain: bool}
define:
  "sides(r, c)": across[r, c] + across[r + 1, c] + down[r, c] + down[r, c + 1]
  clue: "[[sides(r, c) for c in 1..columns] for r in 1..rows]"
constraints:
  - the lines make a single loop: loop(lattice(across, down))
picture: {numbers: clue, lines: [across, down]}
called: {clue: "{} of its sides on the loop"}
