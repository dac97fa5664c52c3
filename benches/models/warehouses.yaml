params: {rent: [1], cost: [[1]]}
variables:
  open: {shape: [len(rent)], domain: bool}
  source: {shape: [len(cost)], domain: 1..len(rent)}
constraints: all(open[w] for w in source)
minimize: sum(rent[w] * open[w] for w in 1..len(rent)) + sum(cost[c, source[c]] for c in 1..len(cost))
