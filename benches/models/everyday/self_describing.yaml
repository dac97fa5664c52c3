# The first number says how many zeros there are, the second how many ones, and so on.
params: {n: 20}
variables:
  x: {shape: [0..n - 1], domain: 0..n - 1}
constraints: all(x[i] == count(x, i) for i in 0..n - 1)
