# Twelve discs on a ring, of which any four in a row can be turned round.
params:
  mixed: [7, 3, 11, 1, 9, 5, 12, 2, 8, 4, 10, 6]
  n: len(mixed)
state:
  disc: {shape: [n], domain: 1..n, start: mixed}
actions:
  turn:
    choose: {k: 0..n - 1}
    set:
      disc: "[disc[(k + 3 - (i - k) % n) % n + 1] if (i - k) % n < 4 else disc[i + 1] for i in 0..n - 1]"
goal: disc == [i for i in 1..n]
