"""The classic problems in CP-SAT, on one worker: cpsat.py PROBLEM DATA.json all|one|best"""

import json
import sys
from collections.abc import Callable
from itertools import product
from typing import Any

from ortools.sat.python import cp_model

Model = Any
PROBLEMS: dict[str, Callable[..., None]] = {}


def problem(build: Callable[..., None]) -> None:
    PROBLEMS[build.__name__] = build


def ints(m: Model, count: int, lo: int, hi: int) -> list[Any]:
    return [m.new_int_var(lo, hi, "") for _ in range(count)]


def equals(m: Model, value: Any, lo: int, hi: int) -> Any:
    variable = m.new_int_var(lo, hi, "")
    m.add(variable == value)
    return variable


@problem
def balloon(m: Model, n: int, usable: list[list[int]], lever: list[int], lift: list[int], stock: list[int]) -> None:
    cells = [(r, c) for r, c in product(range(n), repeat=2) if usable[r][c]]
    placed = {(cell, kind): m.new_bool_var("") for cell in cells for kind in lift}
    for cell in cells:
        m.add_at_most_one(placed[cell, kind] for kind in lift)
    for kind, count in zip(lift, stock):
        m.add(sum(placed[cell, kind] for cell in cells) == count)
    for axis in range(2):
        m.add(sum(kind * lever[cell[axis]] * is_there for (cell, kind), is_there in placed.items()) == 0)


@problem
def queens(m: Model, n: int) -> None:
    q = ints(m, n, 1, n)
    for slope in (0, 1, -1):
        m.add_all_different(q[i] + slope * i for i in range(n))


@problem
def latin(m: Model, n: int) -> None:
    x = [ints(m, n, 1, n) for _ in range(n)]
    for line in [*x, *zip(*x)]:
        m.add_all_different(line)


@problem
def magic(m: Model, n: int) -> None:
    x = [ints(m, n, 1, n * n) for _ in range(n)]
    m.add_all_different(sum(x, []))
    for line in [*x, *zip(*x), [x[i][i] for i in range(n)], [x[i][-1 - i] for i in range(n)]]:
        m.add(sum(line) == n * (n * n + 1) // 2)


@problem
def costas(m: Model, n: int) -> None:
    x = ints(m, n, 1, n)
    m.add_all_different(x)
    for d in range(1, n):
        m.add_all_different([equals(m, x[i + d] - x[i], 1 - n, n - 1) for i in range(n - d)])


@problem
def langford(m: Model, n: int) -> None:
    first = [m.new_int_var(1, 2 * n - k - 1, "") for k in range(1, n + 1)]
    m.add_all_different(first + [place + k + 1 for k, place in enumerate(first, 1)])


@problem
def sudoku(m: Model, box: int, clue: list[list[int]]) -> None:
    x = [[m.new_int_var(given or 1, given or box * box, "") for given in row] for row in clue]
    corners = range(0, box * box, box)
    boxes = [[x[r + i][c + j] for i, j in product(range(box), repeat=2)] for r, c in product(corners, corners)]
    for line in [*x, *zip(*x), *boxes]:
        m.add_all_different(line)


@problem
def nonogram(m: Model, n: int, rows: list[list[int]], columns: list[list[int]]) -> None:
    x = [ints(m, n, 0, 1) for _ in range(n)]
    for line, clue in zip([*x, *zip(*x)], rows + columns):
        word = [0] + [bit for run in clue if run for bit in [1] * run + [0]]
        moves = [(s, 0, s) for s, bit in enumerate(word) if not bit] + [(s, bit, s + 1) for s, bit in enumerate(word[1:])]
        m.add_automaton(line, 0, [max(0, len(word) - 2), len(word) - 1], moves)


@problem
def golomb(m: Model, n: int) -> None:
    mark = [m.new_constant(0)] + ints(m, n - 1, 1, n * n)
    m.add_all_different([equals(m, mark[j] - mark[i], 1, n * n) for j in range(n) for i in range(j)])
    m.add(mark[1] - mark[0] < mark[-1] - mark[-2])
    m.minimize(mark[-1])


@problem
def job_shop(m: Model, machine: list[list[int]], duration: list[list[int]]) -> None:
    horizon = sum(map(sum, duration))
    end = m.new_int_var(0, horizon, "")
    tasks: dict[int, list[Any]] = {}
    for machines, lengths in zip(machine, duration):
        starts = ints(m, len(lengths), 0, horizon)
        for on, length, start, after in zip(machines, lengths, starts, starts[1:] + [end]):
            tasks.setdefault(on, []).append(m.new_fixed_size_interval_var(start, length, ""))
            m.add(start + length <= after)
    for same in tasks.values():
        m.add_no_overlap(same)
    m.minimize(end)


@problem
def knapsack(m: Model, weight: list[int], value: list[int], capacity: int) -> None:
    take = ints(m, len(weight), 0, 1)
    m.add(sum(w * t for w, t in zip(weight, take)) <= capacity)
    m.maximize(sum(v * t for v, t in zip(value, take)))


@problem
def roster(m: Model, nights: int, wish: list[list[int]]) -> None:
    night, free = 2, 3
    x = [[[m.new_bool_var("") for _ in range(4)] for _ in range(7)] for _ in range(5)]
    for day, shift in product(range(7), range(3)):
        m.add_bool_or(week[day][shift] for week in x)
    for week in x:
        for today in week:
            m.add_exactly_one(today)
        for today, tomorrow in zip(week, week[1:]):
            m.add_bool_or(~today[night], tomorrow[night], tomorrow[free])
        m.add_linear_constraint(sum(today[free] for today in week), 2, 3)
        m.add(sum(today[night] for today in week) <= nights)
        m.add_implication(week[5][night], week[6][night])
    m.minimize(sum(1 - x[nurse - 1][day - 1][free] for nurse, day in wish))


@problem
def pigeons(m: Model, n: int) -> None:
    sits = [[m.new_bool_var("") for _ in range(n)] for _ in range(n + 1)]
    for pigeon in sits:
        m.add_exactly_one(pigeon)
    for hole in zip(*sits):
        m.add_at_most_one(hole)


@problem
def colouring(m: Model, n: int, k: int, edge: list[list[int]]) -> None:
    colour = ints(m, n, 1, k)
    for a, b in edge:
        m.add(colour[a - 1] != colour[b - 1])


@problem
def eight_puzzle(m: Model, scrambled: list[int], steps: int) -> None:
    swaps = [(p, q) for p, q in product(range(9), repeat=2) if abs(p // 3 - q // 3) + abs(p % 3 - q % 3) == 1]
    tiles = [scrambled] + [ints(m, 9, 0, 8) for _ in range(steps - 1)] + [[1, 2, 3, 4, 5, 6, 7, 8, 0]]
    for before, after in zip(tiles, tiles[1:]):
        taken = [m.new_bool_var("") for _ in swaps]
        m.add_exactly_one(taken)
        for (p, q), now in zip(swaps, taken):
            m.add(before[p] == 0).only_enforce_if(now)
            for place in range(9):
                m.add(after[place] == before[{p: q, q: p}.get(place, place)]).only_enforce_if(now)


class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc, unused-ignore]
    found = 0

    def on_solution_callback(self) -> None:
        self.found += 1


def main(name: str, data: str, wanted: str) -> None:
    model, solver, counter = cp_model.CpModel(), cp_model.CpSolver(), Counter()
    with open(data, encoding="utf-8") as file:
        PROBLEMS[name](model, **json.load(file))
    solver.parameters.num_workers = 1
    solver.parameters.enumerate_all_solutions = wanted == "all"
    solver.solve(model, counter)
    print(round(solver.objective_value) if wanted == "best" else counter.found)


if __name__ == "__main__":
    main(*sys.argv[1:])
