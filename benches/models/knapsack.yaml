# The 0-1 knapsack.
params: {weight: [1], value: [1], capacity: 1, n: len(weight)}
variables:
  take: {shape: [n], domain: bool}
constraints: sum(weight[i] * take[i] for i in 1..n) <= capacity
maximize: sum(value[i] * take[i] for i in 1..n)
