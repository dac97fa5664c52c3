predicate fzn_lex_lesseq_bool_reif(array[int] of var bool: x, array[int] of var bool: y, var bool: b) =
  cmodel_lex_le_reif(x, y, b);
