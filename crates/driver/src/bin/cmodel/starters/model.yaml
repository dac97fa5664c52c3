# A model: variables, and constraints on them.
# Try: cmodel solve FILE, cmodel count FILE -D n=5
kind: model

# Constants. -D and --data replace them.
params: {n: 4}

# A domain is a range, a list of values, bool or an enum. Lists start at 1.
variables:
  x: {shape: [n], domain: 1..9}

# Expressions read like Python. A name makes `cmodel explain` easier to follow.
constraints:
  - rising: all(x[i] < x[i + 1] for i in 1..n - 1)
  - total: sum(x) == 20

# With an objective, the solutions are the optimal ones.
# minimize: x[n]
