include "cmodel_graphs.mzn";

predicate fzn_tree(array[int] of $$N: from, array[int] of $$N: to, var $$N: r, array[$$N] of var bool: ns,
                   array[int] of var bool: es) =
  cmodel_tree(from, to, r, ns, es);
