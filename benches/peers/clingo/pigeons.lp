{ sits(P, 1..n) } = 1 :- P = 1..n + 1.
:- H = 1..n, { sits(P, H) } > 1.
