predicate fzn_lex_lesseq_int_reif(array[int] of var int: x, array[int] of var int: y, var bool: b) =
  cmodel_lex_le_reif(x, y, b);
