# Kirkman's problem: fifteen girls walk in threes on seven days, and no two walk together twice.
variables:
  row: {shape: [7, 15], domain: 1..5}
constraints:
  - all(count(row[day], r) == 3 for day in 1..7 for r in 1..5)
  - all(count(row[day, a] == row[day, b] for day in 1..7) <= 1 for a in 1..15 for b in a + 1..15)
