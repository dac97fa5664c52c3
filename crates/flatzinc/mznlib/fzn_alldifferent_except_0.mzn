predicate fzn_alldifferent_except_0(array[int] of var int: x) =
  cmodel_all_different_except(0, x);
