# One sum of n terms.
params: {n: 10000}
variables:
  x: {shape: [n], domain: 0..3}
constraints: sum((i % 7 + 1) * x[i] for i in 1..n) == 4 * n
