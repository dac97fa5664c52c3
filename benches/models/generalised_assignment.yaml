params: {cost: [[1]], load: [[1]], room: [1]}
variables:
  agent: {shape: [len(cost)], domain: 1..len(room)}
constraints: all(sum(load[j, a] * (agent[j] == a) for j in 1..len(cost)) <= room[a] for a in 1..len(room))
minimize: sum(cost[j, agent[j]] for j in 1..len(cost))
