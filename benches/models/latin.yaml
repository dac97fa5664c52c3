# Latin squares of order n.
params: {n: 5}
variables:
  x: {shape: [n, n], domain: 1..n}
constraints:
  - all(all_different(x[i]) and all_different(x[.., i]) for i in 1..n)
