# Kakuro: fill the white cells with digits. Each run adds up to the total at its head, and repeats no digit.
#
#   $ cmodel count models/kakuro.yaml
#   1
name: Kakuro
params:
  # `.` is a white cell. The others are walls, with the total of the run to their right, or below them.
  right:
    grid: |
      #  #  #  #  #  #
      17 .  .  #  #  #
      7  .  .  .  #  #
      #  8  .  .  .  #
      #  #  10 .  .  .
      #  #  #  5  .  .
  below:
    grid: |
      #  9  12 #  #  #
      #  .  .  11 #  #
      #  .  .  .  7  #
      #  #  .  .  .  8
      #  #  #  .  .  .
      #  #  #  #  .  .
  rows: max(len(right), len(below))
  columns: max(len(right[1]), len(below[1]))
  cells: "[[r, c] for r in 1..rows for c in 1..columns]"
  white: "[[total == 0 for total in row] for row in right]"
variables:
  digit: {shape: [rows, columns], domain: 0..9}
define:
  "run(line, gaps, k)": "[line[k + d] for d in 1..leading(gaps[k + e] for e in 1..len(line) - k)]"
  "makes(digits, total)": sum(digits) == total and all_different(digits)
  "totals(drawn)": "[[max(0, total) for total in row] for row in drawn]"
constraints:
  - only the white cells have digits: all((digit[r, c] > 0) == white[r, c] for r, c in cells)
  - the run to the right of row {r}, column {c} adds up to {right[r, c]} and repeats no digit:
      all(makes(run(digit[r], white[r], c), right[r, c]) for r, c in cells if right[r, c] > 0)
  - the run below row {r}, column {c} adds up to {below[r, c]} and repeats no digit:
      all(makes(run(digit[.., c], white[.., c], r), below[r, c]) for r, c in cells if below[r, c] > 0)
picture:
  numbers: digit
  blank: 0
  shade: "[[not x for x in row] for row in white]"
  sums_across: totals(right)
  sums_down: totals(below)
