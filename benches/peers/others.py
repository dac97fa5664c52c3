"""Peers for single comparisons: others.py NAME ARGUMENT. Each imports only what it needs, as its user's script would."""

import json
import sys
from itertools import product
from typing import Any


def z3_plain(usable: list[list[int]], lever: list[int], lift: list[int], stock: list[int], n: int) -> int:
    """Counts a balloon puzzle with an Int for each cell, `ite` for the stock, and blocking clauses."""
    import z3

    cells = {(r, c): z3.Int(f"cell_{r}_{c}") for r, c in product(range(n), repeat=2) if usable[r][c]}
    solver, found = z3.Solver(), 0
    solver.add([z3.Or([cell == value for value in [0, *lift]]) for cell in cells.values()])
    solver.add([z3.Sum([z3.If(cell == value, 1, 0) for cell in cells.values()]) == count for value, count in zip(lift, stock)])
    solver.add([z3.Sum([lever[place[axis]] * cell for place, cell in cells.items()]) == 0 for axis in (0, 1)])
    while solver.check() == z3.sat:
        model, found = solver.model(), found + 1
        solver.add(z3.Or([cell != model[cell] for cell in cells.values()]))
    return found


def ganak_dominoes(n: int) -> int:
    import pyganak

    cells = list(product(range(n), repeat=2))
    dominoes = [((r, c), other) for r, c in cells for other in [(r, c + 1), (r + 1, c)] if max(other) < n]
    counter = pyganak.Counter()
    for cell in cells:
        covering = [number for number, domino in enumerate(dominoes, 1) if cell in domino]
        counter.add_clauses([covering] + [[-a, -b] for a, b in product(covering, repeat=2) if a < b])
    return int(counter.count())


def conflict_size(constraints: list[Any]) -> int:
    from cpmpy.tools.explain import mus

    return len(mus(constraints))


def mus_sudoku(box: int, clue: list[list[int]]) -> int:
    import cpmpy as cp

    x, corners = cp.intvar(1, 9, shape=(9, 9)), range(0, 9, box)
    lines = [*x, *x.T, *(x[r : r + box, c : c + box] for r, c in product(corners, corners))]
    clues = [x[r, c] == clue[r][c] for r, c in product(range(9), repeat=2) if clue[r][c]]
    return conflict_size(clues + [cp.AllDifferent(line) for line in lines])


def mus_roster(nights: int) -> int:
    import cpmpy as cp

    x, night, free = cp.intvar(1, 4, shape=(5, 7)), 3, 4
    rules = [cp.Count(x[:, day], shift) >= 1 for day in range(7) for shift in (1, 2, 3)]
    for week in x:
        rules += [(cp.Count(week, free) >= 2) & (cp.Count(week, free) <= 3), cp.Count(week, night) <= nights]
        rules.append(cp.all([(week[day] == night).implies(week[day + 1] >= night) for day in range(6)]))
        rules.append((week[5] == night).implies(week[6] == night))
    return conflict_size(rules)


if __name__ == "__main__":
    with open(sys.argv[2], encoding="utf-8") as file:
        print(globals()[sys.argv[1]](**json.load(file)))
