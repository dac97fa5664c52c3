predicate fzn_lex_less_int(array[int] of var int: x, array[int] of var int: y) =
  cmodel_lex_le_reif(y, x, false);
