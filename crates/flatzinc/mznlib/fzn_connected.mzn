include "cmodel_graphs.mzn";

predicate fzn_connected(array[int] of $$N: from, array[int] of $$N: to, array[$$N] of var bool: ns,
                        array[int] of var bool: es) =
  let { array[int] of int: proper = cmodel_proper_edges(from, to); var bool: is_alone = (sum(ns) = 1) } in
  exists(ns) /\ forall(e in index_set(es))(es[e] -> ns[from[e]] /\ ns[to[e]]) /\
  forall(n in index_set(ns))(ns[n] -> is_alone \/ exists(cmodel_edges_at(n, from, to, es))) /\
  cmodel_connected([from[e] | e in proper], [to[e] | e in proper], [es[e] | e in proper]);
