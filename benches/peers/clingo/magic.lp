#const total = n * (n * n + 1) / 2.
{ x(R, C, 1..n * n) } = 1 :- R = 1..n, C = 1..n.
:- V = 1..n * n, { x(R, C, V) } != 1.
:- R = 1..n, #sum { V, C : x(R, C, V) } != total.
:- C = 1..n, #sum { V, R : x(R, C, V) } != total.
:- #sum { V, I : x(I, I, V) } != total.
:- #sum { V, I : x(I, n + 1 - I, V) } != total.
