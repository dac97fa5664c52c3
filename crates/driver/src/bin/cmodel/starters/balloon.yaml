# A balloon puzzle: place every balloon so that the board tilts neither way.
# Try: cmodel solve FILE, cmodel count FILE, cmodel hint FILE --one
kind: balloon

# . is a usable cell, # a blocked one, and a number a balloon already placed.
# Draw the whole board: a level that looks 4x4 may sit off-centre on the game's 5x5.
board: |
  .....
  .###.
  .###.
  .###.
  .....

# lift: how many. The game's grade 4 balloon lifts 6.
balloons: {6: 1, 3: 2, 1: 2}
