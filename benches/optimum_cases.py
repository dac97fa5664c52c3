"""The problems of the optimisation benchmark. Those that are made up here come from fixed seeds."""

import json
import math
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from random import Random

import yaml
from measure import OUTSIDE_MODELS, ROOT, Data, outside


@dataclass
class Case:
    title: str
    file: Path
    # Its name in peers/cpsat_optima.py.
    problem: str
    changes: Data

    def params(self) -> Data:
        return dict(yaml.safe_load(self.file.read_text(encoding="utf-8")).get("params", {}), **self.changes)

    def sign(self) -> int:
        return -1 if "maximize:" in self.file.read_text(encoding="utf-8") else 1


def table(random: Random, rows: int, columns: int, least: int, most: int) -> list[list[int]]:
    return [[random.randint(least, most) for _ in range(columns)] for _ in range(rows)]


def distances(a: list[list[int]], b: list[list[int]]) -> list[list[int]]:
    return [[round(math.dist(p, q)) for q in b] for p in a]


def given() -> list[Case]:
    folder = outside(OUTSIDE_MODELS, "optimum")
    if folder is None:
        return []
    same = ["aircraft", "assignment", "bins", "golomb", "job_shop", "nights", "project", "two_goals", "wedding"]
    cases: list[tuple[str, str, Data]] = [(name, name, {}) for name in same]
    cases += [(name, "vans", {}) for name in ("full_vans", "overfull_vans")]
    cases += [("tour_20", "tour", {}), ("tour_30", "tour", {}), ("round_robin", "round_robin", {"n": 14})]
    cases += [("roster", "roster", json.loads((folder / "roster_data.json").read_text(encoding="utf-8")))]
    return [Case(name.replace("_", " "), folder / f"{name}.yaml", problem, changes) for name, problem, changes in sorted(cases)]


def made_up() -> list[Case]:
    def own(title: str, problem: str, **changes: object) -> Case:
        return Case(title, ROOT / f"benches/models/{problem}.yaml", problem, changes)

    def borrowed(title: str, file: str, problem: str, changes: Data) -> Case | None:
        """New data for a model from outside the project."""
        folder = outside(OUTSIDE_MODELS, "optimum")
        return Case(title, folder / file, problem, changes) if folder else None

    random = Random(1)
    shop = {"machine": [random.sample(range(1, 11), 10) for _ in range(15)], "length": table(random, 15, 10, 1, 99)}
    covers = [random.sample(range(1, 1001), 40) for _ in range(200)]
    weight, load, length = table(random, 5, 60, 1, 1000), table(random, 100, 10, 5, 25), table(random, 1, 30, 1, 100)[0]
    value = [sum(column) // 5 + random.randint(0, 500) for column in zip(*weight)]
    cities, floor = table(random, 80, 2, 0, 1000), [[x, y] for x in range(4) for y in range(4)]
    flows = [[a, b, random.randint(1, 9)] for a, b in combinations(range(1, 17), 2) if random.random() < 0.35]
    cases = [
        borrowed("job shop 15x10", "job_shop.yaml", "job_shop", shop),
        own("set cover 200x1000", "set_cover", cost=table(random, 1, 1000, 1, 100)[0], covers=covers),
        own("multiple knapsack 60x5", "multiple_knapsack", value=value, weight=weight, room=[sum(row) // 2 for row in weight]),
        own("generalised assignment 100x10", "generalised_assignment", cost=table(random, 100, 10, 10, 50), load=load, room=[120] * 10),
        borrowed("tour 80", "tour_20.yaml", "tour", {"n": 80, "dist": distances(cities, cities)}),
        own("warehouses 60x25", "warehouses", rent=table(random, 1, 25, 500, 1500)[0], cost=distances(cities[:60], table(random, 25, 2, 0, 1000))),
        own("weighted tardiness 30", "tardiness", length=length, due=table(random, 1, 30, 200, 1000)[0], weight=table(random, 1, 30, 1, 10)[0]),
        own("floor layout 16", "layout", flows=flows, dist=[[abs(x - u) + abs(y - v) for u, v in floor] for x, y in floor]),
        own("fewest colours 80", "fewest_colours", n=80, edge=[pair for pair in combinations(range(1, 81), 2) if random.random() < 0.3]),
    ]
    return [case for case in cases if case]
