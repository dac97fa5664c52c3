% Shifts: 1 early, 2 late, 3 night, 4 free.
{ shift(N, D, 1..4) } = 1 :- N = 1..5, D = 1..7.
:- D = 1..7, S = 1..3, not shift(_, D, S).
:- N = 1..5, not 2 { shift(N, D, 4) } 3.
:- N = 1..5, { shift(N, D, 3) } > nights.
:- shift(N, D, 3), shift(N, D + 1, S), S < 3.
:- shift(N, 6, 3), not shift(N, 7, 3).
#minimize { 1, W : wish(W, 1, N), wish(W, 2, D), not shift(N, D, 4) }.
