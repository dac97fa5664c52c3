# Colours a graph with k colours.
params: {n: 2, k: 2, edge: [[1, 2]]}
variables:
  colour: {shape: [n], domain: 1..k}
constraints: all(colour[a] != colour[b] for a, b in edge)
