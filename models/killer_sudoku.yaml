# Killer sudoku: a sudoku without clues, in which each cage has a total and repeats no digit. It shows `rooms`.
#
#   $ cmodel count models/killer_sudoku.yaml
#   1
name: Killer sudoku
params:
  cage:
    rooms: |
      aabbbccdd
      aeffccggg
      heifjjkll
      hhimjnkkl
      hoiipnqqr
      sottpuurr
      svvtwxuyr
      zAABwxCyy
      zAABDDCyE
  total: [10, 12, 27, 14, 11, 14, 10, 19, 26, 12, 16, 17, 9, 4, 14,
          12, 9, 14, 13, 9, 17, 12, 5, 14, 20, 6, 19, 9, 7, 15, 9]
variables:
  digit: {shape: [9, 9], domain: 1..9}
define:
  box: "[[3 * ((r - 1) // 3) + (c - 1) // 3 for c in 1..9] for r in 1..9]"
  caged: by_room(digit, cage)
  # Rooms are numbered in reading order.
  "is_first(r, c)": cage[r, c] > max(0, cage[1..r - 1], cage[r, 1..c - 1])
  "makes(digits, wanted)": sum(digits) == wanted and all_different(digits)
constraints:
  - row {r} has each digit once: all(all_different(digit[r]) for r in 1..9)
  - column {c} has each digit once: all(all_different(digit[.., c]) for c in 1..9)
  - the box of rows {r} to {r + 2} and columns {c} to {c + 2} has each digit once:
      all(all_different(digit[r..r + 2, c..c + 2]) for r in [1, 4, 7] for c in [1, 4, 7])
  - the cage that starts in row {r}, column {c} adds up to {total[cage[r, c]]} and repeats no digit:
      all(makes(caged[cage[r, c]], total[cage[r, c]]) for r in 1..9 for c in 1..9 if is_first(r, c))
  - each total has a cage: len(total) == len(caged)
picture:
  numbers: digit
  rooms: box
  cages: cage
  corners: "[[total[cage[r, c]] if is_first(r, c) else 0 for c in 1..9] for r in 1..9]"
# `cmodel generate --seed 1` sets a new puzzle from this model of a puzzle with its answer.
setter:
  params:
    cells: "[[r, c] for r in 1..9 for c in 1..9]"
    # A cage is a head and some of the cells beside it. These are the steps from a cell to its head.
    step: [[0, 0], [0, 1], [1, 0], [0, -1], [-1, 0]]
  variables:
    way: {shape: [9, 9], domain: 1..5}
    digit: {shape: [9, 9], domain: 1..9}
  define:
    "ways_in(r, c)": "[w for w in 2..5 if r - step[w, 1] in 1..9 and c - step[w, 2] in 1..9]"
    "from(matrix, r, c, w)": matrix[r - step[w, 1], c - step[w, 2]]
    "limbs(r, c)": "[from(digit, r, c, w) if from(way, r, c, w) == w else 0 for w in ways_in(r, c)]"
    cage: "[[9 * (r + step[way[r, c], 1]) + c + step[way[r, c], 2] for c in 1..9] for r in 1..9]"
    "is_first(r, c)": all(cage[i, j] != cage[r, c] for i, j in cells[1..9 * (r - 1) + c - 1])
    "total_of(r, c)": sum(digit[i, j] if cage[i, j] == cage[r, c] else 0 for i, j in cells)
  constraints:
    - rows: all(all_different(row) for row in digit)
    - columns: all(all_different(column) for column in transposed(digit))
    - boxes: all(all_different(digit[r..r + 2, c..c + 2]) for r in [1, 4, 7] for c in [1, 4, 7])
    - no way leads off the board:
        all(way[r, c] != w for r, c in cells for w in 2..5 if not (r + step[w, 1] in 1..9 and c + step[w, 2] in 1..9))
    - just the heads have limbs:
        all((way[r, c] == 1) == any(from(way, r, c, w) == w for w in ways_in(r, c)) for r, c in cells)
    - a cage repeats no digit: all(all_different_except(limbs(r, c), 0) for r, c in cells)
  sets:
    cage: cage
    total: {value: "[total_of(r, c) if is_first(r, c) else 0 for r, c in cells]", without: 0}
