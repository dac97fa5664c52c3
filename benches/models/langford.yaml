# Langford pairings: the two copies of k stand k places apart.
params: {n: 11}
variables:
  first: {shape: [n], domain: 1..2 * n}
  second: {shape: [n], domain: 1..2 * n}
constraints:
  - all(second[k] == first[k] + k + 1 for k in 1..n)
  - all_different(first, second)
