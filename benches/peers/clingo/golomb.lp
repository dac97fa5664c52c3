mark(0).
{ mark(1..n * n) } = n - 1.
apart(B - A, A) :- mark(A), mark(B), A < B.
:- D = 1..n * n, { apart(D, A) } > 1.
reaches(P) :- mark(P).
reaches(P - 1) :- reaches(P), P > 1.
#minimize { 1, P : reaches(P), P > 0 }.
