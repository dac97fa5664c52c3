predicate fzn_regular_nfa(array[int] of var int: x, int: Q, int: S, array[int, int] of set of int: d, int: q0,
                          set of int: F) =
  cmodel_regular(x, [[q, v, to][part] | q in 1..Q, v in 1..S, to in d[q, v], part in 1..3], q0, [q | q in F]);
