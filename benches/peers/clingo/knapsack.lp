{ take(I) } :- weight(I, _).
:- #sum { W, I : take(I), weight(I, W) } > capacity.
#maximize { V, I : take(I), value(I, V) }.
