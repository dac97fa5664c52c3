"""Public instances of workshops, routes, rosters and timetables; and how local search scales."""

import json
import math
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from measure import CMODEL, OUTSIDE_PLANNING, ROOT, once, outside, scratch

COLUMNS = {"plain": "cmodel, plain model", "gallery": "cmodel, gallery's model", "CP-SAT": "CP-SAT", "PyVRP": "PyVRP"}
SECONDS = 10
STATISTICS = (r"moves of local search: (\d+)", r"time to read: ([\d.]+)", r"time in all: ([\d.]+)", r"local search (\d+)%")


def planning() -> Iterator[str]:
    runner = outside(OUTSIDE_PLANNING, "run")
    if runner is None:
        return
    saved = scratch("planning.json")
    subprocess.run([sys.executable, runner, CMODEL, "--json", saved], cwd=ROOT, check=True, stdout=sys.stderr)
    rows: list[dict[str, Any]] = json.loads(saved.read_text())

    def cost(result: dict[str, Any] | None) -> str:
        if result is None:
            return ""
        return "none" if result["cost"] is None else f"{result['cost']}{'*' if result['status'] == 'optimal' else ''}"

    yield f"| instance | best known | {' | '.join(COLUMNS.values())} |"
    yield "|---|--:|--:|--:|--:|--:|"
    for kind in dict.fromkeys(row["kind"] for row in rows):
        own = [row for row in rows if row["kind"] == kind]
        for row in own:
            yield f"| {kind} {row['instance']} | {row['best']} | {' | '.join(cost(row.get(column)) for column in COLUMNS)} |"
        gaps = [f"**{mean(row[column]['gap'] for row in own):.1f}%**" if column in own[0] else "" for column in COLUMNS]
        yield f"| **{kind}, mean gap** | | {' | '.join(gaps)} |"


def deliveries(stops: int) -> list[object]:
    """Stops at random places, each with a window of two hours in a day of twelve."""
    draw = random.Random(stops)
    places = [(50.0, 50.0)] + [(draw.uniform(0, 100), draw.uniform(0, 100)) for _ in range(stops)]
    opens = [draw.randint(0, 480) for _ in range(stops)]
    rows = "".join(f"S{at},{draw.randint(1, 30)},{ready},{ready + 120},10\n" for at, ready in enumerate(opens))
    table = scratch("stops.csv", "name,demand,ready,due,service\nDepot,0,0,720,0\n" + rows)
    matrix = scratch("distance.csv", "".join(",".join(str(round(math.dist(a, b))) for b in places) + "\n" for a in places))
    return [ROOT / "models/routes.yaml", "--data", f"stops={table}", "--data", f"distance={matrix}", "-D", "capacity=200", "-D", f"vans={stops}"]


def workshop(tasks: int) -> list[object]:
    """Jobs of ten steps, each with a choice of three machines."""
    draw = random.Random(tasks)
    machines = range(tasks // 20)
    rows = (f"J{task // 10},{task % 10 + 1},M{machine},{draw.randint(5, 40)}\n" for task in range(tasks) for machine in draw.sample(machines, 3))
    table = scratch("options.csv", "job,step,machine,minutes\n" + "".join(rows))
    return [ROOT / "models/flexible_job_shop.yaml", "--data", f"options={table}"]


def pace(output: Path) -> int:
    """Moves in a second of local search's own: without the time to read, and by its share of the effort."""
    text = output.read_text()
    moves, read, whole, share = (re.findall(pattern, text) for pattern in STATISTICS)
    return round(int(moves[0]) / ((float(whole[0]) - float(read[0])) * int(share[0]) / 100)) if moves else 0


def scaling() -> Iterator[str]:
    yield "| model | has a solution after 1 s | after 3 s | moves in a second of local search | MB |"
    yield "|---|---|---|--:|--:|"
    for title, make, sizes in (("stops", deliveries, (100, 1000)), ("tasks", workshop, (200, 2000))):
        for size in sizes:
            command = ["sh", "-c", '"$0" "$@" 2>&1; true', CMODEL, "solve", *make(size), "--jobs=1", "--stats"]
            early = [once([[*command, f"--timeout={limit}"]], lambda output: int("Objective:" in output.read_text()), 30) for limit in (1, 3)]
            result = once([[*command, f"--timeout={SECONDS}"]], pace, 30)
            found = " | ".join("yes" if run.answer else "**no**" for run in early)
            yield f"| {size:,} {title} | {found} | {result.answer or 0:,} | {result.megabytes:.0f} |"
