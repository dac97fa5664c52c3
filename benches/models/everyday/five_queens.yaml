# The fewest queens that hold or attack every square.
params: {n: 8}
variables:
  queen: {shape: [n, n], domain: bool}
constraints:
  - all(any(queen[a, b] for a in 1..n for b in 1..n if a == r or b == c or abs(a - r) == abs(b - c)) for r in 1..n for c in 1..n)
minimize: count(queen)
