include "alldifferent.mzn";
enum Letter = {D, O, N, A, L, G, E, R, B, T};
array[Letter] of var 0..9: digit;
function var int: number(array[int] of Letter: word) = sum(k in 1..6)(pow(10, 6 - k) * digit[word[k]]);
constraint alldifferent(digit) /\ forall(first in [D, G, R])(digit[first] > 0);
constraint number([D, O, N, A, L, D]) + number([G, E, R, A, L, D]) = number([R, O, B, E, R, T]);
