#const side = 3. [default]
#const n = side * side.
next(P, Q) :- P = 1..n, Q = 1..n, |(P - 1) / side - (Q - 1) / side| + |(P - 1) \ side - (Q - 1) \ side| = 1.
tile(0, P, V) :- scrambled(P, V).
{ tile(T + 1, Q, 0) : next(P, Q) } = 1 :- tile(T, P, 0), T < steps.
tile(T + 1, P, V) :- tile(T, P, 0), tile(T + 1, Q, 0), tile(T, Q, V), next(P, Q), V > 0.
tile(T + 1, P, V) :- tile(T, P, V), V > 0, not tile(T + 1, P, 0), T < steps.
:- tile(T, P, 0), tile(T + 2, P, 0).
:- T = 1..steps, V = 0..n - 1, { tile(T, P, V) } != 1.
:- P = 1..n, not tile(steps, P, P \ n).
