# Sokoban: push every box onto a target. The keeper pushes one box at a time, and never pulls.
# `--format svg` draws each state through the `picture`, and `--any` finds some plan where the shortest is too far.
#
#   $ cmodel count models/sokoban.yaml --shortest
#   4
name: Sokoban
enums:
  way: [up, down, left, right]
params:
  level:
    legend: {o: 1, B: 2, K: 3}   # a target, a box and the keeper
    grid: |
      ########
      #..#..o#
      #.B..B.#
      #.K#B..#
      #o.#..o#
      ########
  rows: len(level)
  columns: len(level[1])
  cells: "[[i, j] for i in 1..rows for j in 1..columns]"
  dr: {up: -1, down: 1, left: 0, right: 0}
  dc: {up: 0, down: 0, left: -1, right: 1}
state:
  r: {domain: 1..rows, start: "sum(i for i, j in cells if level[i, j] == 3)"}
  c: {domain: 1..columns, start: "sum(j for i, j in cells if level[i, j] == 3)"}
  box: {shape: [rows, columns], domain: bool, start: "[[x == 2 for x in row] for row in level]"}
define:
  "ahead(matrix, k)": matrix[r + k * dr[go], c + k * dc[go]]
  "is_free(k)": ahead(level, k) >= 0 and not ahead(box, k)
actions:
  walk:
    choose: {go: way}
    when: is_free(1)
    set: {r: "r + dr[go]", c: "c + dc[go]"}
    says: walk {go}
  push:
    choose: {go: way}
    when: ahead(box, 1) and is_free(2)
    set:
      r: r + dr[go]
      c: c + dc[go]
      box[r + dr[go], c + dc[go]]: false
      box[r + 2 * dr[go], c + 2 * dc[go]]: true
    says: push the box {go}
goal: all(box[i, j] for i, j in cells if level[i, j] == 1)
picture:
  shade: "[[-1 if level[i, j] < 0 else 6 * box[i, j] for j in 1..columns] for i in 1..rows]"
  circles: "[[2 if r == i and c == j else count([level[i, j]], 1) for j in 1..columns] for i in 1..rows]"
