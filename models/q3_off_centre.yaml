# The ring and the stock of q3, as they sit on the game's 5x5 board: in its top right corner. The levers are now
# others, and none of q3's 96 solutions balances this board. Always draw the whole board, blocked edges included.
#
#   $ cmodel count models/q3_off_centre.yaml
#   65
name: Balloons, the 4x4 ring, off-centre
kind: balloon
board: |
  #....
  #.##.
  #.##.
  #....
  #####
balloons: {6: 1, 3: 2, 2: 2, 1: 6}
