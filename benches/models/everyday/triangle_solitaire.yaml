# Peg solitaire on a triangle of 21 holes.
params: {n: 6}
state:
  peg: {shape: [n, n], domain: bool, start: "[[c <= r and r > 1 for c in 1..n] for r in 1..n]"}
actions:
  jump:
    choose: {r: 1..n, c: 1..n, dr: -1..1, dc: -1..1}
    when:
      - dr + dc != 0 and c + 2 * dc <= r + 2 * dr
      - peg[r, c] and peg[r + dr, c + dc] and not peg[r + 2 * dr, c + 2 * dc]
    set:
      peg[r, c]: false
      peg[r + dr, c + dc]: false
      peg[r + 2 * dr, c + 2 * dc]: true
goal: count(peg) == 1
