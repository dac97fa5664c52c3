# Three white and three black knights change ends on a board of 4 by 3.
state:
  board: {shape: [4, 3], domain: 0..2, start: [[1, 1, 1], [0, 0, 0], [0, 0, 0], [2, 2, 2]]}
actions:
  move:
    choose: {r: 1..4, c: 1..3, to_r: 1..4, to_c: 1..3}
    when: abs(r - to_r) * abs(c - to_c) == 2 and board[r, c] != 0 and board[to_r, to_c] == 0
    set:
      board[r, c]: 0
      board[to_r, to_c]: board[r, c]
goal: board[1] == [2, 2, 2] and board[4] == [1, 1, 1]
