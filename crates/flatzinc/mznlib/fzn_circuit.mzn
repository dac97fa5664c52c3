predicate fzn_circuit(array[int] of var int: x) =
  if length(x) = 0 then true else cmodel_circuit(min(index_set(x)), x) endif;
