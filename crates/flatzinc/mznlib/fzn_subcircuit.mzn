predicate fzn_subcircuit(array[int] of var int: x) =
  if length(x) = 0 then true else cmodel_subcircuit(min(index_set(x)), x) endif;
