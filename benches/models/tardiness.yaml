params: {length: [1], due: [1], weight: [1]}
variables:
  start: {shape: [len(length)], domain: 0..sum(length)}
constraints: no_overlap(start, length)
minimize: sum(weight[j] * max(0, start[j] + length[j] - due[j]) for j in 1..len(length))
