# A square nonogram whose clues are padded with zeros, as the peers need them.
params: {n: 1, rows: [[1]], columns: [[1]]}
variables:
  x: {shape: [n, n], domain: bool}
constraints:
  - all(runs(x[i], [k for k in rows[i] if k > 0]) for i in 1..n)
  - all(runs(x[.., i], [k for k in columns[i] if k > 0]) for i in 1..n)
