% Set variables become Booleans.
include "nosets.mzn";

% What cmodel reads beside FlatZinc's built-ins. Each means what the function of that name means in a YAML model.

predicate cmodel_all_different(array[int] of var int: x);
predicate cmodel_all_different_reif(array[int] of var int: x, var bool: b);
predicate cmodel_all_different_except(int: exempt, array[int] of var int: x);

% The places are numbered from `first`. As in MiniZinc, one place alone makes no circuit.
predicate cmodel_circuit(int: first, array[int] of var int: next);
predicate cmodel_circuit_reif(int: first, array[int] of var int: next, var bool: b);
predicate cmodel_subcircuit(int: first, array[int] of var int: next);
predicate cmodel_subcircuit_reif(int: first, array[int] of var int: next, var bool: b);

predicate cmodel_lex_le(array[int] of var int: x, array[int] of var int: y);
predicate cmodel_lex_le_reif(array[int] of var int: x, array[int] of var int: y, var bool: b);

% A task with no positive length never runs.
predicate cmodel_no_overlap(array[int] of var int: start, array[int] of var int: length);
predicate cmodel_cumulative(array[int] of var int: start, array[int] of var int: length,
                            array[int] of var int: demand, var int: capacity);

% The rows follow each other in `cells`.
predicate cmodel_table(array[int] of var int: x, array[int] of int: cells);
predicate cmodel_table_reif(array[int] of var int: x, array[int] of int: cells, var bool: b);

% Each move is three numbers: a state, a value, and the next state.
predicate cmodel_regular(array[int] of var int: x, array[int] of int: moves, int: start, array[int] of int: ends);
predicate cmodel_regular_reif(array[int] of var int: x, array[int] of int: moves, int: start, array[int] of int: ends,
                              var bool: b);

% These speak of the used edges alone. No edge joins a node to itself.
predicate cmodel_connected(array[int] of int: from, array[int] of int: to, array[int] of var bool: used);
predicate cmodel_acyclic(array[int] of int: from, array[int] of int: to, array[int] of var bool: used);
predicate cmodel_path(array[int] of int: from, array[int] of int: to, array[int] of var bool: used, int: s, int: t);

% The moves of an automaton that is given as a table, in which state 0 rejects.
function array[int] of int: cmodel_moves(array[int, int] of int: d) =
  [[q, v, d[q, v]][part] | q in index_set_1of2(d), v in index_set_2of2(d) where d[q, v] > 0, part in 1..3];
