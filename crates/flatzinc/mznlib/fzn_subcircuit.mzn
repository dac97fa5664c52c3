predicate fzn_subcircuit(array[int] of var int: x) =
  cmodel_subcircuit(min(index_set(x)), x);
