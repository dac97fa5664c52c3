# In how many ways can k tubes balance a centrifuge with 12 holes? For k from 0 to 12 in 1, 0, 6, 4, 15, 12, 24, 12,
# 15, 4, 6, 0 and 1 ways (OEIS A103306). Twice a hole's sine or cosine is a + b * sqrt(3) with whole a and b, and
# such a sum is zero only if both parts are, so integers do it exactly.
#
#   $ cmodel count models/centrifuge.yaml
#   12
name: Balancing a centrifuge
params:
  k: 5
  whole: [2, 0, 1, 0, -1, 0, -2, 0, -1, 0, 1, 0]   # twice the cosine of 0, 30, 60, ... degrees
  roots: [0, 1, 0, 0, 0, -1, 0, -1, 0, 0, 0, 1]
variables:
  tube: {shape: [0..11], domain: bool}
define:
  "moment(part, turn)": sum(part[(h + turn) % 12 + 1] * tube[h] for h in 0..11)
constraints:
  - the centrifuge holds {k} tube(s): count(tube) == k
  # A sine is the cosine of three holes further on.
  - the tubes balance each other: all(moment(part, turn) == 0 for part in [whole, roots] for turn in [0, 3])
symmetry:
  - move: {tube: rotated(tube)}
  - move: {tube: reversed(tube)}
