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
define:
  roomed: by_room(star, room)
  # Rooms are numbered in reading order.
  "is_first(r, c)": room[r, c] > max(0, room[1..r - 1], room[r, 1..c - 1])
constraints:
  - row {r} has {stars} star(s): all(count(star[r]) == stars for r in 1..n)
  - column {c} has {stars} star(s): all(count(star[.., c]) == stars for c in 1..n)
  - the room that starts in row {r}, column {c} has {stars} star(s):
      all(count(roomed[room[r, c]]) == stars for r in 1..n for c in 1..n if is_first(r, c))
  - stars do not touch in rows {r} and {r + 1}, columns {c} and {c + 1}:
      all(count(star[r..r + 1, c..c + 1]) <= 1 for r in 1..n - 1 for c in 1..n - 1)
picture: {rooms: room, circles: "[[2 * x for x in row] for row in star]"}
