% Here even a task of length zero may not lie within another.
predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d) =
  forall(i in index_set(d))(d[i] >= 0) /\ cmodel_no_overlap(s, d) /\
  forall(i in index_set(d) where lb(d[i]) <= 0, j in index_set(d) where j != i)(s[i] <= s[j] \/ s[j] + d[j] <= s[i]);
