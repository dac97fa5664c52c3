predicate fzn_subcircuit_reif(array[int] of var int: x, var bool: b) =
  cmodel_subcircuit_reif(min(index_set(x)), x, b);
