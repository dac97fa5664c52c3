# Sudoku with boxes of any size.
params: {box: 1, clue: [[0]], n: box * box}
variables:
  x: {shape: [n, n], domain: 1..n}
constraints:
  - all(x[r, c] == clue[r, c] for r in 1..n for c in 1..n if clue[r, c] != 0)
  - all(all_different(x[i]) for i in 1..n)
  - all(all_different(x[.., i]) for i in 1..n)
  - all(all_different(x[r * box + 1..r * box + box, c * box + 1..c * box + box]) for r in 0..box - 1 for c in 0..box - 1)
