# Frogs go right and toads go left, by a step or a hop into the one free place, until they have changed sides.
params: {n: 10}
state:
  stone: {shape: [2 * n + 1], domain: -1..1, start: "[1 for i in 1..n] + [0] + [-1 for i in 1..n]"}
actions:
  move:
    choose: {at: 1..2 * n + 1, by: 1..2}
    when: stone[at] != 0 and stone[at + by * stone[at]] == 0
    set:
      stone[at]: 0
      stone[at + by * stone[at]]: stone[at]
goal: stone == [-1 for i in 1..n] + [0] + [1 for i in 1..n]
