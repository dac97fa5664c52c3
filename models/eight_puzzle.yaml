# The 8-puzzle, from one of its two hardest positions: 31 moves. 0 is the gap, and places count row by row.
# It shows a state that starts from a list, and a define that reads the state.
#
#   $ cmodel count models/eight_puzzle.yaml --shortest
#   40
name: The 8-puzzle
kind: plan
params:
  scrambled: [8, 6, 7, 2, 5, 4, 3, 0, 1]
state:
  tile: {shape: [9], domain: 0..8, start: scrambled}
define:
  gap: sum(p * (tile[p] == 0) for p in 1..9)
actions:
  slide:
    choose:
      from: [-3, -1, 1, 3]   # the tile above, left, right or below the gap
    when: abs(from) == 3 or (gap - 1) // 3 == (gap + from - 1) // 3
    set:
      tile[gap]: tile[gap + from]
      tile[gap + from]: 0
    says: slide the {tile[gap + from]} {'down' if from == -3 else 'up' if from == 3 else 'left' if from == 1 else 'right'}
goal: tile == [1, 2, 3, 4, 5, 6, 7, 8, 0]
picture: {numbers: "[tile[1..3], tile[4..6], tile[7..9]]", blank: 0}
