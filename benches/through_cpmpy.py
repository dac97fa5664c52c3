"""Counts through CPMpy against the same models in YAML. The wheel must be installed beside the peers.

Both are timed within this process, since importing CPMpy would hide the difference.
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import cpmpy as cp
import numpy

QUEENS = """
variables:
  queen: {shape: [11], domain: 1..11}
constraints:
  - all_different(queen)
  - all_different(queen[i] + i for i in 1..11)
  - all_different(queen[i] - i for i in 1..11)
"""


def queens() -> Any:
    queen = cp.intvar(1, 11, shape=11, name="queen")
    return cp.Model(cp.AllDifferent(queen), cp.AllDifferent(queen + numpy.arange(11)), cp.AllDifferent(queen - numpy.arange(11)))


LATIN_SQUARES = """
variables:
  cell: {shape: [5, 5], domain: 1..5}
constraints:
  - all(all_different(cell[i]) for i in 1..5)
  - all(all_different(cell[.., i]) for i in 1..5)
"""


def latin_squares() -> Any:
    cell = cp.intvar(1, 5, shape=(5, 5), name="cell")
    return cp.Model([cp.AllDifferent(row) for row in cell], [cp.AllDifferent(column) for column in cell.T])


COLOURINGS = """
variables:
  colour: {shape: [10, 10], domain: 1..3}
constraints:
  - all(colour[r, c] != colour[r + 1, c] for r in 1..9 for c in 1..10)
  - all(colour[r, c] != colour[r, c + 1] for r in 1..10 for c in 1..9)
"""


def colourings() -> Any:
    colour = cp.intvar(1, 3, shape=(10, 10), name="colour")
    return cp.Model(colour[:-1] != colour[1:], colour[:, :-1] != colour[:, 1:])


INDEPENDENT_SETS = """
params: {n: SIDE}
variables:
  on: {shape: [n, n], domain: bool}
constraints:
  - all(not (on[r, c] and on[r + 1, c]) for r in 1..n - 1 for c in 1..n)
  - all(not (on[r, c] and on[r, c + 1]) for r in 1..n for c in 1..n - 1)
"""


def independent_sets(side: int) -> Any:
    on = cp.boolvar(shape=(side, side), name="on")
    return cp.Model(~(on[:-1] & on[1:]), ~(on[:, :-1] & on[:, 1:]))


WEIGHTS = [item * item % 997 + 1 for item in range(100)]
KNAPSACKS = f"""
params:
  weight: {WEIGHTS}
variables:
  taken: {{shape: [100], domain: bool}}
constraints: sum(weight[i] * taken[i] for i in 1..100) <= 20000
"""


def knapsacks() -> Any:
    taken = cp.boolvar(shape=100, name="taken")
    return cp.Model(cp.sum(taken * WEIGHTS) <= 20000)


BALLOONS = """
kind: balloon
board: ["......", "......", "......", "......", "......", "......"]
balloons: {6: 4, 3: 4, 2: 5, 1: 5}
"""


def balloons() -> Any:
    cell = cp.intvar(0, 6, shape=(6, 6), name="cell")
    lever = numpy.array([-3, -2, -1, 1, 2, 3])
    return cp.Model(
        [cp.InDomain(own, [0, 1, 2, 3, 6]) for own in cell.flat],
        [cp.Count(cell, lift) == stock for lift, stock in {6: 4, 3: 4, 2: 5, 1: 5}.items()],
        cp.sum(cell * lever) == 0,
        cp.sum(cell.T * lever) == 0,
    )


TOURS = """
variables:
  next: {shape: [14], domain: 1..14}
constraints:
  - circuit(next)
  - all(abs(next[i] - i) <= 4 for i in 1..14)
"""


def tours() -> Any:
    successor = cp.intvar(0, 13, shape=14, name="next")
    return cp.Model(cp.Circuit(successor), [abs(successor[stop] - stop) <= 4 for stop in range(14)])


INVOLUTIONS = """
variables:
  image: {shape: [14], domain: 1..14}
constraints: all(image[image[i]] == i for i in 1..14)
"""


def involutions() -> Any:
    image = cp.intvar(0, 13, shape=14, name="image")
    return cp.Model([image[image[item]] == item for item in range(14)])


CASES: dict[str, tuple[str, Callable[[], Any]]] = {
    "11 queens": (QUEENS, queens),
    "Latin squares of order 5": (LATIN_SQUARES, latin_squares),
    "3-colourings of a 10x10 grid": (COLOURINGS, colourings),
    "independent sets of a 16x16 grid": (INDEPENDENT_SETS.replace("SIDE", "16"), lambda: independent_sets(16)),
    "independent sets of an 8x8 grid": (INDEPENDENT_SETS.replace("SIDE", "8"), lambda: independent_sets(8)),
    "knapsacks of 100 items": (KNAPSACKS, knapsacks),
    "an open 6x6 balloon board": (BALLOONS, balloons),
    "tours of 14 stops with short steps": (TOURS, tours),
    "involutions of 14": (INVOLUTIONS, involutions),
}


def timed(work: Callable[[Any], Any], argument: Any) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work(argument)
    return time.perf_counter() - started, result


def compare(title: str, text: str, build: Callable[[], Any]) -> str:
    """The medians of three to nine rounds, each of which times both ways."""
    # The other suites run without the wheel.
    import cmodel

    rounds: list[tuple[float, float, float]] = []
    while len(rounds) < 3 or len(rounds) < 9 and sum(map(sum, rounds)) < 2:
        in_yaml, expected = timed(lambda text: cmodel.Puzzle(text).count(jobs=1), text)
        building, model = timed(lambda build: build(), build)
        counting, total = timed(lambda model: cmodel.from_cpmpy(model).count(jobs=1), model)
        if total != expected:
            sys.exit(f"{title}: the answers differ: {[expected, total]}")
        rounds.append((in_yaml, building, counting))
    in_yaml, building, counting = map(statistics.median, zip(*rounds))
    return f"| {title} | {in_yaml * 1000:.1f} ms | {building * 1000:.1f} ms | {counting * 1000:.1f} ms | {counting / in_yaml:.2f} |"


def through_cpmpy() -> Iterator[str]:
    yield "| count | in YAML | CPMpy builds it | translating and counting | ratio to YAML |"
    yield "|---|--:|--:|--:|--:|"
    for title, (text, build) in CASES.items():
        yield compare(title, text, build)


if __name__ == "__main__":
    for line in through_cpmpy():
        print(line, flush=True)
