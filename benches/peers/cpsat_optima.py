"""Optimisation problems in CP-SAT, on one worker: cpsat_optima.py PROBLEM DATA.json LINEARISATION SECONDS

It prints JSON: each solution's time and objective, and when the search ended with a proof. Times start once OR-Tools
has been imported, and include building the model.
"""

import json
import sys
import time
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any

from ortools.sat.python import cp_model

Model = Any
Table = list[list[int]]
PROBLEMS: dict[str, Callable[..., None]] = {}


def problem(build: Callable[..., None]) -> None:
    PROBLEMS[build.__name__] = build


def flags(m: Model, count: int) -> list[Any]:
    return [m.new_bool_var("") for _ in range(count)]


def choices(m: Model, count: int, options: int) -> list[list[Any]]:
    rows = [flags(m, options) for _ in range(count)]
    for row in rows:
        m.add_exactly_one(row)
    return rows


def dot(weights: Any, variables: Any) -> Any:
    return sum(weight * variable for weight, variable in zip(weights, variables))


def greatest(m: Model, values: list[Any], most: int) -> Any:
    result = m.new_int_var(0, most, "")
    m.add_max_equality(result, values)
    return result


def differs(m: Model, a: Any, b: Any) -> Any:
    flag = m.new_bool_var("")
    m.add_bool_xor([a, b, ~flag])
    return flag


@problem
def aircraft(
    m: Model, mass: list[int], arm: list[int], limit: list[int], empty_mass: int, empty_arm: int, window: list[int], payload_max: int
) -> None:
    at = [flags(m, len(arm)) for _ in mass]
    loads = [dot(mass, column) for column in zip(*at)]
    for line in [*at, *zip(*at)]:
        m.add_at_most_one(line)
    for load, most in zip(loads, limit):
        m.add(load <= most)
    moment, total = empty_mass * empty_arm + dot(arm, loads), empty_mass + sum(loads)
    m.add(sum(loads) <= payload_max)
    m.add(window[0] * total <= moment)
    m.add(moment <= window[1] * total)
    m.maximize(sum(loads))


@problem
def assignment(m: Model, cost: Table) -> None:
    job = choices(m, len(cost), len(cost))
    for column in zip(*job):
        m.add_exactly_one(column)
    m.minimize(sum(map(dot, cost, job)))


@problem
def bins(m: Model, w: list[int], cap: int, bins: int) -> None:
    at = choices(m, len(w), bins)
    for column in zip(*at):
        m.add(dot(w, column) <= cap)
    numbers = [dot(range(1, bins + 1), row) for row in at]
    for item, number in enumerate(numbers, 1):
        m.add(number <= item)
    m.minimize(greatest(m, numbers, bins))


@problem
def vans(m: Model, load: list[int], room: list[int]) -> None:
    for column, most in zip(zip(*choices(m, len(load), len(room))), room):
        m.add(dot(load, column) <= most)


@problem
def nights(m: Model) -> None:
    night = [flags(m, 28) for _ in range(20)]
    for day in zip(*night):
        m.add(sum(day) >= 3)
    for nurse in night:
        m.add(sum(nurse) <= 4)


@problem
def golomb(m: Model, n: int) -> None:
    mark = [m.new_int_var(0, n * n, "") for _ in range(n)]
    m.add(mark[0] == 0)
    gaps = []
    for a, b in combinations(mark, 2):
        gaps.append(m.new_int_var(1, n * n, ""))
        m.add(gaps[-1] == b - a)
    m.add_all_different(gaps)
    m.minimize(mark[-1])


@problem
def job_shop(m: Model, machine: Table, length: Table, **_: Any) -> None:
    horizon, ends = sum(map(sum, length)), []
    tasks: dict[int, list[Any]] = {}
    for machines, lengths in zip(machine, length):
        end = 0
        for number, size in zip(machines, lengths):
            start = m.new_int_var(0, horizon, "")
            m.add(start >= end)
            tasks.setdefault(number, []).append(m.new_fixed_size_interval_var(start, size, ""))
            end = start + size
        ends.append(end)
    for same in tasks.values():
        m.add_no_overlap(same)
    m.minimize(greatest(m, ends, 2 * horizon))


@problem
def project(m: Model, d: list[int], demand: Table, cap: list[int], before: Table) -> None:
    start = [m.new_int_var(0, sum(d), "") for _ in d]
    tasks = [m.new_fixed_size_interval_var(at, size, "") for at, size in zip(start, d)]
    for a, b in before:
        m.add(start[a - 1] + d[a - 1] <= start[b - 1])
    for needs, most in zip(demand, cap):
        m.add_cumulative(tasks, needs, most)
    m.minimize(greatest(m, [at + size for at, size in zip(start, d)], 2 * sum(d)))


@problem
def roster(m: Model, Nurse: list[str], senior: list[str], requests: list[Any], leave: list[Any], need: dict[str, int], **limits: int) -> None:
    days, shifts = limits["days"], ["early", "late", "night", "free"]
    on = {nurse: [dict(zip(shifts, day)) for day in choices(m, days, 4)] for nurse in Nurse}
    for day in range(days):
        for shift in shifts[:3]:
            m.add(sum(on[nurse][day][shift] for nurse in Nurse) >= need[shift])
            m.add_bool_or(on[nurse][day][shift] for nurse in senior)
    for nurse, day in leave:
        m.add(on[nurse][day - 1]["free"] == 1)
    cost, nights = [weight * ~on[nurse][day - 1][shift] for nurse, day, shift, weight in requests], []
    for month in on.values():
        free = [day["free"] for day in month]
        m.add_linear_constraint(days - sum(free), 16, limits["most"])
        for first in range(days - 5):
            m.add_bool_or(free[first : first + 6])
        for today, tomorrow in zip(month, month[1:]):
            m.add_bool_or([~today["night"], tomorrow["night"], tomorrow["free"]])
            m.add_bool_or([~today["late"], ~tomorrow["early"]])
        nights.append(sum(day["night"] for day in month))
        m.add(nights[-1] <= limits["maxnights"])
        weekends = list(zip(free[5::7], free[6::7]))
        m.add(sum(greatest(m, [1 - a, 1 - b], 1) for a, b in weekends) <= 3)
        cost += [2 * differs(m, a, b) for a, b in weekends]
        for before, today, after in zip(free, free[1:], free[2:]):
            cost.append(m.new_bool_var(""))
            m.add_bool_or([~before, today, ~after, cost[-1]])
            m.add_bool_and([before, ~today, after]).only_enforce_if(cost[-1])
    m.minimize(sum(cost) + 5 * (greatest(m, nights, days) + greatest(m, [days - count for count in nights], days) - days))


@problem
def round_robin(m: Model, n: int) -> None:
    home = [flags(m, n - 1) for _ in range(n)]
    meets = dict(zip(combinations(range(n), 2), choices(m, n * (n - 1) // 2, n - 1)))
    for week in range(n - 1):
        for team in range(n):
            m.add_exactly_one(weeks[week] for pair, weeks in meets.items() if team in pair)
        for (a, b), weeks in meets.items():
            m.add(home[a][week] != home[b][week]).only_enforce_if(weeks[week])
    m.minimize(sum(~differs(m, a, b) for team in home for a, b in zip(team, team[1:])))


@problem
def tour(m: Model, n: int, dist: Table) -> None:
    arcs = [(a, b, m.new_bool_var("")) for a in range(n) for b in range(n) if a != b]
    m.add_circuit(arcs)
    m.minimize(sum(dist[a][b] * used for a, b, used in arcs))


@problem
def two_goals(m: Model, value: list[int], grams: list[int]) -> None:
    used = [m.new_int_var(0, 10, "") for _ in value]
    m.add(dot(value, used) == 10)
    m.minimize(sum(used))


@problem
def wedding(m: Model, couples: Table, apart: Table, likes: Table) -> None:
    at = [[], *choices(m, 60, 8)]
    for seated in zip(*at[1:]):
        m.add_linear_constraint(sum(seated), 6, 8)
    for table in range(8):
        for a, b in couples:
            m.add(at[a][table] == at[b][table])
        for a, b in apart:
            m.add_bool_or([~at[a][table], ~at[b][table]])
    together = flags(m, len(likes))
    for (a, b, _), flag in zip(likes, together):
        for here, there in zip(at[a], at[b]):
            m.add(here == there).only_enforce_if(flag)
            m.add_bool_or([~here, ~there, flag])
    m.maximize(dot([like[2] for like in likes], together))


@problem
def set_cover(m: Model, cost: list[int], covers: Table) -> None:
    chosen = flags(m, len(cost))
    for sets in covers:
        m.add_bool_or(chosen[number - 1] for number in sets)
    m.minimize(dot(cost, chosen))


@problem
def multiple_knapsack(m: Model, value: list[int], weight: Table, room: list[int]) -> None:
    taken = flags(m, len(value))
    for weights, most in zip(weight, room):
        m.add(dot(weights, taken) <= most)
    m.maximize(dot(value, taken))


@problem
def generalised_assignment(m: Model, cost: Table, load: Table, room: list[int]) -> None:
    agent = choices(m, len(cost), len(room))
    for loads, column, most in zip(zip(*load), zip(*agent), room):
        m.add(dot(loads, column) <= most)
    m.minimize(sum(map(dot, cost, agent)))


@problem
def warehouses(m: Model, rent: list[int], cost: Table) -> None:
    is_open, source = flags(m, len(rent)), choices(m, len(cost), len(rent))
    for row in source:
        for serves, opened in zip(row, is_open):
            m.add_implication(serves, opened)
    m.minimize(dot(rent, is_open) + sum(map(dot, cost, source)))


@problem
def tardiness(m: Model, length: list[int], due: list[int], weight: list[int]) -> None:
    start = [m.new_int_var(0, sum(length), "") for _ in length]
    m.add_no_overlap(m.new_fixed_size_interval_var(at, size, "") for at, size in zip(start, length))
    m.minimize(dot(weight, [greatest(m, [0, at + size - date], 2 * sum(length)) for at, size, date in zip(start, length, due)]))


@problem
def layout(m: Model, flows: Table, dist: Table) -> None:
    site, table = [m.new_int_var(0, len(dist) - 1, "") for _ in dist], [entry for row in dist for entry in row]
    m.add_all_different(site)
    lengths = [m.new_int_var(0, max(table), "") for _ in flows]
    for (a, b, _), length in zip(flows, lengths):
        pair = m.new_int_var(0, len(table) - 1, "")
        m.add(pair == len(dist) * site[a - 1] + site[b - 1])
        m.add_element(pair, table, length)
    m.minimize(dot([flow[2] for flow in flows], lengths))


@problem
def fewest_colours(m: Model, n: int, edge: Table) -> None:
    colour = [m.new_int_var(1, n, "") for _ in range(n)]
    for a, b in edge:
        m.add(colour[a - 1] != colour[b - 1])
    m.minimize(greatest(m, colour, n))


class Tracer(cp_model.CpSolverSolutionCallback):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.started = time.perf_counter()
        self.trace: list[tuple[float, int]] = []

    def on_solution_callback(self) -> None:
        self.trace.append((time.perf_counter() - self.started, round(self.objective_value)))


def main(name: str, file: str, linearisation: str, seconds: str) -> None:
    tracer, model, solver = Tracer(), cp_model.CpModel(), cp_model.CpSolver()
    PROBLEMS[name](model, **json.loads(Path(file).read_text(encoding="utf-8")))
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = int(linearisation)
    solver.parameters.max_time_in_seconds = float(seconds)
    is_proved = solver.solve(model, tracer) in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    print(json.dumps({"trace": tracer.trace, "proved": time.perf_counter() - tracer.started if is_proved else None}))


if __name__ == "__main__":
    main(*sys.argv[1:])
