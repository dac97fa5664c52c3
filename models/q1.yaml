# Eight balloons on the rim of a 5x5 board. `.` is a usable cell and `#` a blocked one; `balloons` says how many
# there are of each lift. Rows and columns have the levers -2 to 2, and both torques must come to zero.
#
#   $ cmodel count models/q1.yaml
#   18168
name: Balloons, the rim
kind: balloon
board: |
  .....
  .###.
  .###.
  .###.
  .....
balloons: {6: 2, 3: 2, 2: 3, 1: 1}
