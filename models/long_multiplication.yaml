# A long multiplication in which every digit is a prime: 2, 3, 5 or 7. The picture has its five lines.
# It shows products of wide variables, and their digits by `//` and `%`.
#
#   $ cmodel solve models/long_multiplication.yaml --all
#   Solution 1
#    .  .  7  7  5
#    .  .  .  3  3
#    .  2  3  2  5
#    2  3  2  5  .
#    2  5  5  7  5
#   ...
#   1 solution in all.
name: Long multiplication in primes
variables: {upper: 100..999, lower: 10..99}
define:
  "digit(number, place)": number // 10 ** place % 10
  lines: "[upper, lower, upper * (lower % 10), upper * (lower // 10), upper * lower]"
  length: [3, 2, 4, 4, 5]
  shift: [0, 0, 0, 1, 0]
constraints:
  - each line has its length: all(10 ** (length[i] - 1) <= lines[i] < 10 ** length[i] for i in 1..5)
  - each digit is a prime: all(digit(lines[i], place) in [2, 3, 5, 7] for i in 1..5 for place in 0..length[i] - 1)
picture:
  numbers: "[[digit(lines[i], 5 - c - shift[i]) if c + shift[i] <= 5 else 0 for c in 1..5] for i in 1..5]"
  blank: 0
