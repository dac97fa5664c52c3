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
# `cmodel generate -D rows=10 -D columns=10` sets a new puzzle from this model of a puzzle with its answer.
setter:
  params:
    rows: len(right)
    columns: len(right[1])
    cells: "[[r, c] for r in 1..rows for c in 1..columns]"
    longest: 4
  variables:
    white: {shape: [rows, columns], domain: bool}
    digit: {shape: [rows, columns], domain: 0..9}
  define:
    "is_white(line, k)": line[k] > 0 if k in 1..len(line) else false
    "run(line, k)": "[line[j] if all(x > 0 for x in line[k + 1..j]) else 0 for j in k + 1..min(len(line), k + longest)]"
    "is_in_run(line, k)": is_white(line, k - 1) or is_white(line, k + 1)
    "is_fair(line)": all(line[k] > 0 -> is_in_run(line, k) and not all(is_white(line, k + d) for d in 1..longest)
                         for k in 1..len(line))
    "differs(line)": all(line[k] == 0 -> all_different_except(run(line, k), 0) for k in 1..len(line) - 1)
    "head(line, k)": 0 if line[k] > 0 else sum(run(line, k)) if is_white(line, k + 1) else -1
  constraints:
    - the white cells have digits: all(white[r, c] == (digit[r, c] > 0) for r, c in cells)
    - the first row and column are walls: not any(white[1], white[.., 1])
    - each run has two cells or more, and no more than the longest:
        all(is_fair(line) for line in digit + transposed(digit))
    - no run repeats a digit: all(differs(line) for line in digit + transposed(digit))
    - the white cells hang together: connected(white)
    - each other row and column has white cells:
        all(any(white[r]) for r in 2..rows) and all(any(white[.., c]) for c in 2..columns)
  pattern: white[2..rows, 2..columns]
  sets:
    right: "[[head(digit[r], c) for c in 1..columns] for r in 1..rows]"
    below: "[[head(digit[.., c], r) for c in 1..columns] for r in 1..rows]"
