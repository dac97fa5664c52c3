% MiniZinc's graph constraints choose nodes as well as edges, and allow an edge from a node to itself.

function array[int] of int: cmodel_proper_edges(array[int] of int: from, array[int] of int: to) =
  [e | e in index_set(from) where from[e] != to[e]];

function array[int] of var bool: cmodel_edges_at(int: n, array[int] of int: from, array[int] of int: to,
                                                 array[int] of var bool: es) =
  [es[e] | e in index_set(es) where (from[e] = n) != (to[e] = n)];

predicate cmodel_no_loops(array[int] of int: from, array[int] of int: to, array[int] of var bool: es) =
  forall(e in index_set(es) where from[e] = to[e])(not es[e]);

% The chosen nodes are those at the chosen edges, and those in `also`.
predicate cmodel_nodes_at_edges(array[int] of int: from, array[int] of int: to, array[int] of var bool: ns,
                                array[int] of var bool: es, array[int] of var int: also) =
  forall(e in index_set(es) where from[e] = to[e])(es[e] -> ns[from[e]]) /\
  forall(n in index_set(ns))(ns[n] = exists(cmodel_edges_at(n, from, to, es) ++ [a = n | a in also]));

% The chosen nodes and edges hang together, and the root is among them.
predicate cmodel_rooted(array[int] of int: from, array[int] of int: to, var int: root, array[int] of var bool: ns,
                        array[int] of var bool: es) =
  let { array[int] of int: proper = cmodel_proper_edges(from, to) } in
  root in index_set(ns) /\ cmodel_nodes_at_edges(from, to, ns, es, [root]) /\
  forall(n in index_set(ns))(root = n /\ exists(e in proper)(es[e]) -> exists(cmodel_edges_at(n, from, to, es))) /\
  cmodel_connected([from[e] | e in proper], [to[e] | e in proper], [es[e] | e in proper]);

predicate cmodel_tree(array[int] of int: from, array[int] of int: to, var int: root, array[int] of var bool: ns,
                      array[int] of var bool: es) =
  let { array[int] of int: proper = cmodel_proper_edges(from, to) } in
  cmodel_no_loops(from, to, es) /\ cmodel_rooted(from, to, root, ns, es) /\
  cmodel_acyclic([from[e] | e in proper], [to[e] | e in proper], [es[e] | e in proper]);

predicate cmodel_simple_path(array[int] of int: from, array[int] of int: to, var int: s, var int: t,
                             array[int] of var bool: ns, array[int] of var bool: es) =
  let { array[int] of int: proper = cmodel_proper_edges(from, to) } in
  cmodel_no_loops(from, to, es) /\ s in index_set(ns) /\ t in index_set(ns) /\
  if is_fixed(s) /\ is_fixed(t) then
    cmodel_nodes_at_edges(from, to, ns, es, [s, t]) /\
    cmodel_path([from[e] | e in proper], [to[e] | e in proper], [es[e] | e in proper], fix(s), fix(t))
  else
    cmodel_rooted(from, to, s, ns, es) /\
    forall(n in index_set(ns))(sum(cmodel_edges_at(n, from, to, es)) + (s = n) + (t = n) = 2 * ns[n])
  endif;
