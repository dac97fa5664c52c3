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
# `cmodel generate -D n=8` sets a new puzzle from this model of a puzzle with its answer.
setter:
  params:
    n: len(room)
    cells: "[[r, c] for r in 1..n for c in 1..n]"
    step: [[0, 1], [1, 0], [0, -1], [-1, 0]]
  variables:
    star: {shape: [n, n], domain: bool}
    # Rooms grow from the stars. This is the step from a cell towards its star.
    way: {shape: [n, n], domain: 1..4}
    room: {shape: [n, n], domain: 1..n}
  define:
    "inside(k)": "[[x == k for x in row] for row in room]"
    "goes_on(r, c, i, j)": room[i, j] == room[r, c] if i in 1..n and j in 1..n else false
  constraints:
    - each row and column has its stars: all(count(star[k]) == stars and count(star[.., k]) == stars for k in 1..n)
    - stars do not touch: all(count(star[r..r + 1, c..c + 1]) <= 1 for r, c in cells if r < n and c < n)
    - each room has its stars: all(count(star[r, c] and room[r, c] == k for r, c in cells) == stars for k in 1..n)
    - a way stays in its room:
        all(way[r, c] == w -> goes_on(r, c, r + step[w, 1], c + step[w, 2]) for r, c in cells for w in 1..4)
    - each room is in one piece: all(connected(inside(k)) for k in 1..n)
  pattern: star
  sets: {room: room}
