predicate fzn_regular_set(array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d, int: q0,
                          set of int: F) =
  cmodel_regular(x, cmodel_moves(d), q0, [q | q in F]);

% MiniZinc's own file also holds this older name.
predicate fzn_regular(array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d, int: q0,
                      set of int: F) =
  fzn_regular_set(x, Q, S, d, q0, F);
