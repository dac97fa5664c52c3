# Star battle: each row, column and room has so many stars, and no two touch, even at a corner.
#
#   $ cmodel count models/star_battle.yaml
#   1
name: Star battle
params:
  stars: 1
  room:
    rooms: |
      ccbaaa
      ccbbda
      ccbddd
      eedddd
      effddd
      fffddd
  n: len(room)
variables:
  star: {shape: [n, n], domain: bool}
constraints:
  - lines: all(count(star[k]) == stars and count(star[.., k]) == stars for k in 1..n)
  - rooms: all(count(cells) == stars for cells in by_room(star, room))
  - apart: all(count(star[r..r + 1, c..c + 1]) <= 1 for r in 1..n - 1 for c in 1..n - 1)
picture: {rooms: room, circles: "[[2 * x for x in row] for row in star]"}
