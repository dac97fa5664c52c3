{ colour(V, 1..k) } = 1 :- V = 1..n.
:- edge(E, 1, A), edge(E, 2, B), colour(A, C), colour(B, C).
