predicate fzn_subcircuit_reif(array[int] of var int: x, var bool: b) =
  if length(x) = 0 then b else cmodel_subcircuit_reif(min(index_set(x)), x, b) endif;
