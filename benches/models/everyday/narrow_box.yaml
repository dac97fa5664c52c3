# The twelve pentominoes in a box of 3 by 20, each by its corner, its mirrorings, and whether it lies on its side.
params:
  piece: [[[0, 1], [0, 2], [1, 0], [1, 1], [2, 1]], [[0, 0], [0, 1], [0, 2], [0, 3], [0, 4]],
          [[0, 0], [0, 1], [0, 2], [0, 3], [1, 0]], [[0, 0], [0, 1], [1, 1], [1, 2], [1, 3]],
          [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1]], [[0, 0], [0, 1], [0, 2], [1, 1], [2, 1]],
          [[0, 0], [0, 1], [0, 2], [1, 0], [1, 2]], [[0, 0], [0, 1], [0, 2], [1, 0], [2, 0]],
          [[0, 0], [1, 0], [1, 1], [2, 1], [2, 2]], [[0, 1], [1, 0], [1, 1], [1, 2], [2, 1]],
          [[0, 0], [0, 1], [0, 2], [0, 3], [1, 1]], [[0, 0], [0, 1], [1, 1], [2, 1], [2, 2]]]
variables:
  top: {shape: [12], domain: 1..3}
  left: {shape: [12], domain: 1..20}
  down: {shape: [12], domain: [-1, 1]}
  across: {shape: [12], domain: [-1, 1]}
  on_side: {shape: [12], domain: bool}
define:
  "row(p, k)": top[p] + down[p] * (piece[p, k, 2] if on_side[p] else piece[p, k, 1])
  "column(p, k)": left[p] + across[p] * (piece[p, k, 1] if on_side[p] else piece[p, k, 2])
constraints:
  - all(1 <= row(p, k) <= 3 and 1 <= column(p, k) <= 20 for p in 1..12 for k in 1..5)
  - all_different(20 * row(p, k) + column(p, k) for p in 1..12 for k in 1..5)
