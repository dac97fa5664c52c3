# One pigeon more than there are holes, as a 0-1 model.
params: {n: 9}
variables:
  sits: {shape: [n + 1, n], domain: bool}
constraints:
  - all(sum(sits[p]) == 1 for p in 1..n + 1)
  - all(sum(sits[.., h]) <= 1 for h in 1..n)
