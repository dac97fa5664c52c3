# Products such as 39 x 186 = 7254, which use each digit from 1 to 9 once.
variables: {a: 1..99, b: 100..9999, c: 1000..9999}
define:
  "digit(number, place)": number // 10 ** place % 10
  digits: "[digit(a, 0), digit(a, 1)] + [digit(b, k) for k in 0..3] + [digit(c, k) for k in 0..3]"
constraints:
  - a * b == c
  - all(count(digits, d) == 1 for d in 1..9)
