% Shifts: 1 early, 2 late, 3 night, 4 free.
include "count.mzn";
int: nights;
array[int, 1..2] of int: wish;
array[1..5, 1..7] of var 1..4: shift;
constraint forall(d in 1..7, s in 1..3)(count(shift[.., d], s) >= 1);
constraint forall(n in 1..5)(count(shift[n, ..], 4) in 2..3 /\ count(shift[n, ..], 3) <= nights);
constraint forall(n in 1..5, d in 1..6)(shift[n, d] = 3 -> shift[n, d + 1] >= 3);
constraint forall(n in 1..5)(shift[n, 6] = 3 -> shift[n, 7] = 3);
var int: goal;
constraint goal = sum(w in index_set_1of2(wish))(shift[wish[w, 1], wish[w, 2]] != 4);
solve minimize goal;
