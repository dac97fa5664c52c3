# Slide the cars along their lanes, a square at a time, until the first one reaches the right edge.
params:
  is_across: [true, true, false, false, false, false, true, true, false, true, false, true, true]
  lane: [3, 1, 4, 5, 6, 1, 2, 4, 3, 5, 2, 6, 6]
  size: [2, 3, 2, 3, 3, 2, 2, 2, 2, 2, 2, 2, 2]
  first: [3, 1, 1, 1, 1, 2, 2, 1, 4, 5, 5, 3, 5]
  n: len(lane)
state:
  at: {shape: [n], domain: 1..5, start: first}
define:
  "covers(car, r, c)": (lane[car] == r and at[car] <= c < at[car] + size[car]) if is_across[car] else (lane[car] == c and at[car] <= r < at[car] + size[car])
actions:
  slide:
    choose: {car: 1..n, by: [-1, 1]}
    set:
      at[car]: at[car] + by
always:
  - all(at[car] + size[car] <= 7 for car in 1..n)
  - all(count(covers(car, r, c) for car in 1..n) <= 1 for r in 1..6 for c in 1..6)
goal: at[1] == 5
