# A plan with n * n states, all of which lie nearer to the start than the goal does.
params: {n: 1000}
state:
  x: {domain: 1..n, start: 1}
  y: {domain: 1..n, start: 1}
actions:
  move:
    choose: {dx: -1..1, dy: -1..1}
    when: abs(dx) + abs(dy) == 1
    set: {x: x + dx, y: y + dy}
goal: x == n and y == n
