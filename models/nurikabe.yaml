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
# `cmodel generate -D rows=8 -D columns=8` sets a new puzzle from this model of a puzzle with its answer.
setter:
  params:
    rows: len(clue)
    columns: len(clue[1])
    cells: "[[r, c] for r in 1..rows for c in 1..columns]"
    # The most islands. An easy puzzle needs more: one for every three cells.
    islands: len(cells) // 5 + 1
  variables:
    land: {shape: [rows, columns], domain: bool}
    # How many steps a cell of land is from its island's number, and where that number is.
    steps: {shape: [rows, columns], domain: 0..3}
    home_row: {shape: [rows, columns], domain: 1..rows}
    home_column: {shape: [rows, columns], domain: 1..columns}
  define:
    is_seed: "[[land[r, c] and steps[r, c] == 0 for c in 1..columns] for r in 1..rows]"
    "beside(r, c)": "[[i, j] for i, j in cells if abs(i - r) + abs(j - c) == 1]"
    "has_home(r, c, i, j)": home_row[r, c] == i and home_column[r, c] == j
    "is_joined(r, c)": any(land[i, j] and steps[i, j] < steps[r, c] for i, j in beside(r, c))
  constraints:
    - a number is its own home: all(is_seed[r, c] -> has_home(r, c, r, c) for r, c in cells)
    - other land leads to a number: all(land[r, c] and not is_seed[r, c] -> is_joined(r, c) for r, c in cells)
    - land that touches has one home:
        all(land[r, c] and land[i, j] -> has_home(r, c, home_row[i, j], home_column[i, j])
            for r, c in cells for i, j in beside(r, c))
    - the sea has no pool: all(any(land[r..r + 1, c..c + 1]) for r, c in cells if r < rows and c < columns)
    - the sea is all in one piece: connected([[not x for x in row] for row in land])
    - there are not too many islands: count(is_seed) in 1..islands
  pattern: is_seed
  sets:
    clue: "[[region_size(land, r, c) if is_seed[r, c] else 0 for c in 1..columns] for r in 1..rows]"
