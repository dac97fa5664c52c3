place(P) :- scrambled(P, _).
side(S) :- place(S), place(S * S), not place(S * S + 1).
next(P, Q) :- place(P), place(Q), side(S), |(P - 1) / S - (Q - 1) / S| + |(P - 1) \ S - (Q - 1) \ S| = 1.
tile(0, P, V) :- scrambled(P, V).
{ tile(T + 1, Q, 0) : next(P, Q) } = 1 :- tile(T, P, 0), T < steps.
tile(T + 1, P, V) :- tile(T, P, 0), tile(T + 1, Q, 0), tile(T, Q, V), next(P, Q), V > 0.
tile(T + 1, P, V) :- tile(T, P, V), V > 0, not tile(T + 1, P, 0), T < steps.
:- tile(T, P, 0), tile(T + 2, P, 0).
:- T = 1..steps, place(V + 1), { tile(T, P, V) } != 1.
:- place(P), side(S), not tile(steps, P, P \ (S * S)).
