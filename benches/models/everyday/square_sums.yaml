# 1 to 32 in a ring, so that each two neighbours add up to a square.
params: {n: 32}
variables:
  x: {shape: [n], domain: 1..n}
constraints:
  - all_different(x)
  - all(x[i] + x[i % n + 1] in [k * k for k in 2..8] for i in 1..n)
