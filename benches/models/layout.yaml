params: {flows: [[1, 1, 1]], dist: [[0]]}
variables:
  site: {shape: [len(dist)], domain: 1..len(dist)}
constraints: all_different(site)
minimize: sum(amount * dist[site[a], site[b]] for a, b, amount in flows)
