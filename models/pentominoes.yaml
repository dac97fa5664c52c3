# Fill a rectangle with the twelve pentominoes, which may be turned and mirrored. It shows `shaped` and `flips`.
# Each tiling comes with its three mirror images and turns, so the two of 3x20 count as eight.
#
#   $ cmodel count models/pentominoes.yaml -D rows=3 -D columns=20
#   8
name: Pentominoes
enums:
  piece: [F, I, L, N, P, T, U, V, W, X, Y, Z]
params:
  rows: 6
  columns: 10
  box:
    grid: |
      .FF.I.L..N.PP.TTT.U.U
      FF..I.L..N.PP..T..UUU
      .F..I.L.NN.P...T.....
      ....I.LLN..V....X..Y.
      WW..I.ZZ...V...XXXYY.
      .WW....Z...VVV..X..Y.
      ..W....ZZ..........Y.
variables:
  cell: {shape: [rows, columns], domain: piece}
define:
  "part(matrix, p)": "[[x == p for x in row] for row in matrix]"
constraints:
  - piece {p} keeps its shape: all(shaped(part(cell, p), flips(part(box, p))) for p in piece)
picture: {numbers: cell, shade: cell, rooms: cell}
