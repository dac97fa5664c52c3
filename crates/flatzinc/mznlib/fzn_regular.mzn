predicate fzn_regular(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F) =
  cmodel_regular(x, cmodel_moves(d), q0, [q | q in F]);
