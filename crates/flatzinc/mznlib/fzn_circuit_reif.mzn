predicate fzn_circuit_reif(array[int] of var int: x, var bool: b) =
  cmodel_circuit_reif(min(index_set(x)), x, b);
