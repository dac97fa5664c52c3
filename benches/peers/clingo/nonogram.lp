run(row(I), K, L) :- rows(I, K, L), L > 0.
run(column(I), K, L) :- columns(I, K, L), L > 0.
{ start(Line, K, 1..n - L + 1) } = 1 :- run(Line, K, L).
from(Line, K, P) :- start(Line, K, P).
from(Line, K, P - 1) :- from(Line, K, P), P > 1.
:- from(Line, K, P), run(Line, K, L), run(Line, K + 1, _), not from(Line, K + 1, P + L + 1).
filled(Line, P..P + L - 1) :- start(Line, K, P), run(Line, K, L).
:- filled(row(R), C), not filled(column(C), R).
:- filled(column(C), R), not filled(row(R), C).
