params: {n: 2, edge: [[1, 2]]}
variables:
  colour: {shape: [n], domain: 1..n}
constraints: all(colour[a] != colour[b] for a, b in edge)
minimize: max(colour)
