# The smallest box whose edges and face diagonals are all whole numbers.
variables: {a: 1..300, b: 1..300, c: 1..300, ab: 1..500, ac: 1..500, bc: 1..500}
constraints:
  - a < b < c
  - a * a + b * b == ab * ab
  - a * a + c * c == ac * ac
  - b * b + c * c == bc * bc
minimize: c
