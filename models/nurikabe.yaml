# Nurikabe: shade a sea that hangs together and has no 2x2 pool. Each island that is left has one number, which is its
# size. `--data clue=FILE` takes a drawing of any size.
#
#   $ cmodel count models/nurikabe.yaml
#   1
name: Nurikabe
params:
  clue:
    grid: |
      . . . . . . 2
      . . 2 . 3 . .
      3 . . . . . .
      . . . . . . .
      1 . . . 2 . .
      . . . . . . 3
      . 5 . . 1 . .
  rows: len(clue)
  columns: len(clue[1])
  cells: "[[r, c] for r in 1..rows for c in 1..columns]"
  seed: "[[r, c, clue[r, c]] for r, c in cells if clue[r, c] > 0]"
variables:
  # The number of a cell's seed, or 0 for the sea.
  island: {shape: [rows, columns], domain: 0..len(seed)}
define:
  sea: "[[k == 0 for k in row] for row in island]"
  "reaches(s, r, c)": abs(s[1] - r) + abs(s[2] - c) < s[3]
  "grows(k, r, c, size)": island[r, c] == k and region_size(island, r, c) == size and count(island, k) == size
constraints:
  - a cell can only belong to an island whose number is near enough:
      all(island[r, c] in [k for k in 0..len(seed) if (true if k == 0 else reaches(seed[k], r, c))] for r, c in cells)
  - island {k}, of the number in row {seed[k, 1]}, column {seed[k, 2]}, has {seed[k, 3]} cell(s):
      all(grows(k, seed[k, 1], seed[k, 2], seed[k, 3]) for k in 1..len(seed))
  - no other island may touch land in row {r}, column {c}:
      all(sea[r, c] or k == 0 or k == island[r, c] for r, c in cells for k in neighbours(island, r, c))
  - rows {r} and {r + 1}, columns {c} and {c + 1} must not all be sea:
      all(not all(sea[r..r + 1, c..c + 1]) for r, c in cells if r < rows and c < columns)
  - the sea is all in one piece: connected(sea)
show: [sea]
picture: {numbers: clue, blank: 0, shade: sea}
called: {sea: [land, sea], island: [sea, "land of island {}"]}
