params: {cost: [1], covers: [[1]]}
variables:
  chosen: {shape: [len(cost)], domain: bool}
constraints: all(any(chosen[s] for s in sets) for sets in covers)
minimize: sum(cost[s] * chosen[s] for s in 1..len(cost))
