# Costas arrays: permutations in which no two pairs of dots have the same offset.
params: {n: 10}
variables:
  x: {shape: [n], domain: 1..n}
constraints:
  - all_different(x)
  - all(all_different(x[i + d] - x[i] for i in 1..n - d) for d in 1..n - 1)
