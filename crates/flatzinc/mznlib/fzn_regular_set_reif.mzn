predicate fzn_regular_set_reif(array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d, int: q0,
                          set of int: F, var bool: b) =
  cmodel_regular_reif(x, cmodel_moves(d), q0, [q | q in F], b);
