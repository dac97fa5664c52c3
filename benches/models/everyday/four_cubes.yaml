# Stack four cubes so that each side of the tower shows all four colours. Faces 1 and 2 are opposite, and so on.
params:
  colour: [[1, 1, 1, 2, 3, 4], [1, 3, 1, 4, 2, 4], [1, 2, 3, 4, 3, 2], [2, 2, 1, 4, 3, 4]]
  opposite: [2, 1, 4, 3, 6, 5]
variables:
  front: {shape: [4], domain: 1..6}
  left: {shape: [4], domain: 1..6}
constraints:
  - all(left[k] != front[k] and left[k] != opposite[front[k]] for k in 1..4)
  - all_different(colour[k, front[k]] for k in 1..4)
  - all_different(colour[k, left[k]] for k in 1..4)
  - all_different(colour[k, opposite[front[k]]] for k in 1..4)
  - all_different(colour[k, opposite[left[k]]] for k in 1..4)
