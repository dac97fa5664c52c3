# Eleven balloons on the rim of a 4x4 board. An axis of even length has no middle: its levers are -2, -1, 1 and 2.
#
#   $ cmodel count models/q3.yaml
#   96
name: Balloons, a 4x4 ring
kind: balloon
board: |
  ....
  .##.
  .##.
  ....
balloons: {6: 1, 3: 2, 2: 2, 1: 6}
