# A board of the sort that people type into an integer-programming tool by hand.
# `cmodel encode models/lingo.yaml --to lp` writes that 0-1 model.
#
#   $ cmodel count models/lingo.yaml
#   81627
name: Balloons, a scattered board
kind: balloon
board: |
  #...#
  .#...
  .....
  .#.##
  .#..#
balloons: {1: 2, 2: 3, 3: 4}
