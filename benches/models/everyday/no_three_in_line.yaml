# Sixteen pawns on a chessboard, no three of them on a straight line.
params: {n: 8}
variables:
  pawn: {shape: [n, n], domain: bool}
constraints:
  - count(pawn) == 2 * n
  - all(count(pawn[r + k * dr, c + k * dc] for k in 0..n if 1 <= r + k * dr <= n and 1 <= c + k * dc <= n) <= 2
        for r in 1..n for c in 1..n for dr in 0..3 for dc in -3..3 if dr > 0 or dc > 0)
