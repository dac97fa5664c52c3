params: {value: [1], weight: [[1]], room: [1]}
variables:
  taken: {shape: [len(value)], domain: bool}
constraints: all(sum(weight[k, i] * taken[i] for i in 1..len(value)) <= room[k] for k in 1..len(room))
maximize: sum(value[i] * taken[i] for i in 1..len(value))
