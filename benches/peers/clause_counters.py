"""Counts a DIMACS file that cmodel has exported, over its projection: `clause_counters.py ganak|approxmc FILE`."""

import sys
from pathlib import Path

import pyapproxmc
import pyganak

lines = [line.split() for line in Path(sys.argv[2]).read_text().splitlines()]
clauses = [[int(literal) for literal in line[:-1]] for line in lines if line and line[0] not in ("c", "p")]
shown = [int(variable) for line in lines if line[:3] == ["c", "p", "show"] for variable in line[3:-1]]
counter = pyganak.Counter() if sys.argv[1] == "ganak" else pyapproxmc.Counter()
counter.add_clauses(clauses)
if sys.argv[1] == "ganak":
    counter.set_sampling_set(shown)
    print(counter.count())
else:
    cells, hashes = counter.count(shown)
    print(cells << hashes)
