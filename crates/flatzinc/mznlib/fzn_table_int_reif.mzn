predicate fzn_table_int_reif(array[int] of var int: x, array[int, int] of int: t, var bool: b) =
  if length(x) = 0 then b = (card(index_set_1of2(t)) > 0) else cmodel_table_reif(x, array1d(t), b) endif;
