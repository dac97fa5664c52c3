# The ways to tile a square board with dominoes (OEIS A004003). It shows conditions that guard the edge of an array,
# and a count far beyond listing.
#
#   $ cmodel count models/dominoes.yaml -D n=12
#   53060477521960000
name: Domino tilings
params: {n: 8}
variables:
  across: {shape: [n, n - 1], domain: bool}   # a domino covers this cell and the one to its right
  down: {shape: [n - 1, n], domain: bool}
define:
  "covering(r, c)": >
    [r > 1 and down[r - 1, c], c > 1 and across[r, c - 1], c < n and across[r, c], r < n and down[r, c]]
constraints:
  - one domino covers row {r}, column {c}: all(count(covering(r, c)) == 1 for r in 1..n for c in 1..n)
picture:
  lines: [across, down]
  # Both cells of a domino have the number of its first.
  rooms: "[[n * (r - (r > 1 and down[r - 1, c])) + c - (c > 1 and across[r, c - 1]) for c in 1..n] for r in 1..n]"
symmetry:
  - move: {across: transposed(down), down: transposed(across)}
  - move: {across: reversed(across), down: reversed(down)}
