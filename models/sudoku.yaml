# Sudoku. It shows a grid as a param (`.` reads as 0), slices, and a filter in a comprehension.
# Change a clue and try `cmodel explain`; remove one and try `cmodel hint`.
#
#   $ cmodel count models/sudoku.yaml
#   1
name: Sudoku
params:
  clue:
    grid: |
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
constraints:
  - clues: all(digit[r, c] == clue[r, c] for r in 1..9 for c in 1..9 if clue[r, c] != 0)
  - rows: all(all_different(digit[r]) for r in 1..9)
  - columns: all(all_different(digit[.., c]) for c in 1..9)
  - boxes: all(all_different(digit[r..r + 2, c..c + 2]) for r in [1, 4, 7] for c in [1, 4, 7])
