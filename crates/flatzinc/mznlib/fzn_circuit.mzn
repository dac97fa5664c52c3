predicate fzn_circuit(array[int] of var int: x) =
  cmodel_circuit(min(index_set(x)), x);
