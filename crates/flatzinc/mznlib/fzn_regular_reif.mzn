predicate fzn_regular_reif(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  cmodel_regular_reif(x, cmodel_moves(d), q0, [q | q in F], b);
