# Sudoku. It shows `clues`, slices and a `picture`. Change a clue and try `cmodel explain`; remove one and try
# `cmodel hint`; `cmodel generate` sets a new one.
#
#   $ cmodel count models/sudoku.yaml
#   1
name: Sudoku
clues:
  digit: |
    53..7....
    6..195...
    .98....6.
    8...6...3
    4..8.3..1
    7...2...6
    .6....28.
    ...419..5
    ....8..79
variables:
  digit: {shape: [9, 9], domain: 1..9}
define:
  box: "[[3 * ((r - 1) // 3) + (c - 1) // 3 for c in 1..9] for r in 1..9]"
constraints:
  - row {r} has each digit once: all(all_different(digit[r]) for r in 1..9)
  - column {c} has each digit once: all(all_different(digit[.., c]) for c in 1..9)
  - the box of rows {r} to {r + 2} and columns {c} to {c + 2} has each digit once:
      all(all_different(digit[r..r + 2, c..c + 2]) for r in [1, 4, 7] for c in [1, 4, 7])
picture: {numbers: digit, rooms: box}
