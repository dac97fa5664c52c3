# The paths from corner to corner of a grid that visit no point twice (OEIS A007764).
#
#   $ cmodel count models/grid_paths.yaml
#   789360053252
name: Paths across a grid
params: {n: 8}
variables:
  across: {shape: [n, n - 1], domain: bool}
  down: {shape: [n - 1, n], domain: bool}
constraints:
  - one path joins the two corners: path(lattice(across, down), [1, 1], [n, n])
picture:
  lines: [across, down]
  circles: "[[r == c and r in [1, n] for c in 1..n] for r in 1..n]"
