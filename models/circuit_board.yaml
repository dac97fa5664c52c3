# The circuit puzzle of Arknights: Endfield. Place each piece once, turned but never mirrored, around the blocked and
# the fixed cells. Each row and column must have its number of green cells, and its number of blue ones.
#
#   $ cmodel count models/circuit_board.yaml
#   1
name: A circuit board
params:
  # `#` is blocked. `g` and `b` are fixed cells of colour 1 and 2.
  board:
    legend: {g: 1, b: 2}
    grid: |
      ..#..
      .....
      g...b
      .....
      #....
  pieces:
    grid: |
      11.2.33.44.
      1..2.33..44
      1..22......
  colour: [1, 2, 1, 2]
  in_rows: [[1, 1], [3, 2], [1, 4], [2, 1], [2, 1]]
  in_columns: [[3, 0], [1, 1], [1, 3], [2, 2], [2, 3]]
  rows: max(len(board), len(in_rows))
  columns: max(len(board[1]), len(in_columns))
  last_piece: max(pieces, len(colour))
  last_colour: max(colour, len(in_rows[1]), len(in_columns[1]))
variables:
  piece: {shape: [rows, columns], domain: 0..last_piece}
define:
  "part(matrix, p)": "[[x == p for x in row] for row in matrix]"
  "paint(r, c)": board[r, c] if board[r, c] != 0 else sum(colour[p] * (piece[r, c] == p) for p in 1..last_piece)
  lit: "[[paint(r, c) for c in 1..columns] for r in 1..rows]"
constraints:
  - no piece lies on row {r}, column {c}: all(piece[r, c] == 0 for r in 1..rows for c in 1..columns if board[r, c] != 0)
  - piece {p} keeps its shape: all(shaped(part(piece, p), turns(part(pieces, p))) for p in 1..last_piece)
  - row {r} has {in_rows[r, k]} cell(s) of colour {k}:
      all(count(lit[r], k) == in_rows[r, k] for r in 1..rows for k in 1..last_colour)
  - column {c} has {in_columns[c, k]} cell(s) of colour {k}:
      all(count(lit[.., c], k) == in_columns[c, k] for c in 1..columns for k in 1..last_colour)
picture: {shade: lit, numbers: lit, blank: [-1, 0], rooms: piece, row_notes: in_rows, column_notes: in_columns}
