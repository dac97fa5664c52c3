predicate fzn_circuit_reif(array[int] of var int: x, var bool: b) =
  if length(x) = 0 then b else cmodel_circuit_reif(min(index_set(x)), x, b) endif;
