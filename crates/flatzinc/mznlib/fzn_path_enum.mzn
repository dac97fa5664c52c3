include "cmodel_graphs.mzn";

predicate fzn_path(array[int] of $$N: from, array[int] of $$N: to, var $$N: s, var $$N: t,
                   array[$$N] of var bool: ns, array[int] of var bool: es) =
  cmodel_simple_path(from, to, s, t, ns, es);
