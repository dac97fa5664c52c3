{ x(I, 1..n) } = 1 :- I = 1..n.
:- V = 1..n, { x(I, V) } != 1.
offset(D, W - V, I) :- x(I, V), x(J, W), D = J - I, D > 0, V != W.
:- D = 1..n, E = -n..n, { offset(D, E, I) } > 1.
