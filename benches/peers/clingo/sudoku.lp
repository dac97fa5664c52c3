#const n = box * box.
{ x(R, C, 1..n) } = 1 :- clue(R, C, 0).
x(R, C, V) :- clue(R, C, V), V > 0.
:- R = 1..n, V = 1..n, { x(R, C, V) } != 1.
:- C = 1..n, V = 1..n, { x(R, C, V) } != 1.
:- B = 0..n - 1, V = 1..n, { x(R, C, V) : B = (R - 1) / box * box + (C - 1) / box } != 1.
