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
constraints:
  - lines: all(all_different(digit[k]) and all_different(digit[.., k]) for k in 1..9)
  - boxes: all(all_different(cells) for cells in by_room(digit, box))
  - cages: all(sum(caged[k]) == total[k] and all_different(caged[k]) for k in 1..max(len(caged), len(total)))
picture:
  numbers: digit
  rooms: box
  cages: cage
  corners: "[[total[cage[r, c]] if is_first(r, c) else 0 for c in 1..9] for r in 1..9]"
