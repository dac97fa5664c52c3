# A lopsided 5x5 board with nine balloons for its nine usable cells, so only their order is open.
#
#   $ cmodel count models/q2.yaml
#   6
name: Balloons, a full board
kind: balloon
board: |
  #####
  ....#
  ##..#
  #.#.#
  ###.#
balloons: {6: 2, 3: 4, 1: 3}
