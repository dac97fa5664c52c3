"""Peers that count by structure: counters.py NAME DATA. Prints the seconds that the count took, then the count."""

import json
import os
import sys
import time
from itertools import combinations
from typing import Any

os.environ["OMP_NUM_THREADS"] = "1"

import pyganak  # noqa: E402
from graphillion import GraphSet  # noqa: E402


def set_lattice(n: int) -> None:
    """Row by row: Graphillion is much slower in an order of its own."""
    edges = []
    for node in range(n * n):
        edges += [(node, node + 1)] * (node % n + 1 < n) + [(node, node + n)] * (node + n < n * n)
    GraphSet.set_universe(edges, traversal="as-is")


def graphillion_paths(n: int) -> Any:
    set_lattice(n)
    return GraphSet.paths(0, n * n - 1).len()


def graphillion_cycles(n: int) -> Any:
    set_lattice(n)
    return GraphSet.cycles().len()


def graphillion_tours(n: int) -> Any:
    set_lattice(n)
    return GraphSet.cycles(is_hamilton=True).len()


def ganak_colourings(nodes: int, colours: int, edges: list[list[int]]) -> Any:
    """With one colour, a node may also have none."""
    has = [list(range(node * colours + 1, (node + 1) * colours + 1)) for node in range(nodes)]
    counter = pyganak.Counter()
    counter.new_vars(nodes * colours)
    for options in has if colours > 1 else []:
        counter.add_clauses([options] + [[-a, -b] for a, b in combinations(options, 2)])
    counter.add_clauses([[-a, -b] for first, second in edges for a, b in zip(has[first - 1], has[second - 1])])
    return counter.count()


if __name__ == "__main__":
    with open(sys.argv[2], encoding="utf-8") as file:
        data = json.load(file)
    started = time.perf_counter()
    count = globals()[sys.argv[1]](**data)
    print(time.perf_counter() - started, int(count))
