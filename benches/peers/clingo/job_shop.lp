horizon(H) :- H = #sum { D, J, K : duration(J, K, D) }.
rivals((I, K), (J, L)) :- machine(I, K, M), machine(J, L, M), I < J.
{ before(A, B); before(B, A) } = 1 :- rivals(A, B).
before((J, K), (J, K + 1)) :- machine(J, K, _), machine(J, K + 1, _).
before((J, K), end) :- machine(J, K, _), not machine(J, K + 1, _).
% late(A, T): A starts at T or later.
late((J, K), 0) :- machine(J, K, _).
late(A, T - 1) :- late(A, T), T > 0.
late(B, T + D) :- before((J, K), B), late((J, K), T), duration(J, K, D), horizon(H), T + D <= H.
:- before((J, K), _), late((J, K), T), duration(J, K, D), horizon(H), T + D > H.
#minimize { 1, T : late(end, T), T > 0 }.
