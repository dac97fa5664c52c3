"""Counts as people write them, estimates, and how often their intervals hold the true value."""

import json
import shlex
import statistics
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from measure import CMODEL, OUTSIDE_MODELS, PEERS, Result, cmodel, measure, number, outside, scratch
from sequences import SEQUENCES

# The arguments that name a model, and its count.
Case = tuple[list[str], int]


def cases(group: str) -> dict[str, Case]:
    """The plain counts that a folder's cases.txt lists."""
    folder = outside(OUTSIDE_MODELS, group)
    if folder is None:
        return {}
    found: dict[str, Case] = {}
    for command, _, count in (line.partition(" => ") for line in (folder / "cases.txt").read_text().splitlines()):
        if count.isdigit() and "--backend" not in command:
            _, file, *flags = shlex.split(command)
            found[file.removesuffix(".yaml")] = ([str(folder / file), *flags], int(count))
    return found


def sequence_cases() -> dict[str, Case]:
    def arguments(name: str, size: int, text: str) -> list[str]:
        flags = ["--up-to-symmetry"] if "symmetry" in text else []
        return [str(scratch(name[:7] + ".yaml", f"params: {{n: {size}}}\n{text}\n")), *flags]

    return {f"{name}, n = {size}": (arguments(name, size, text), count) for name, size, text, count in SEQUENCES}


def peer(name: str, arguments: list[str], limit: float) -> Result | None:
    """On cmodel's own clauses. `None` where there are none, as for a plan."""
    exported = subprocess.run([CMODEL, "encode", *arguments, "--to=dimacs"], capture_output=True, text=True, check=False)
    if exported.returncode != 0:
        return None
    return measure([[sys.executable, PEERS / "clause_counters.py", name, scratch("model.cnf", exported.stdout)]], number, limit)


def exactly(case: Case, limit: float) -> Result:
    result = cmodel("count", *case[0], limit=limit)
    if result.answer not in (None, case[1]):
        sys.exit(f"{case[0]} gave {result.answer}, not {case[1]}")
    return result


def estimate(case: Case, seconds: float, seed: int = 0) -> Any:
    flags = ["--estimate", f"--timeout={seconds}", f"--seed={seed}", "--jobs=1", "--format=json"]
    return json.loads(subprocess.run([CMODEL, "count", *case[0], *flags], capture_output=True, check=False).stdout)


def error(found: Any, count: int) -> float:
    return abs(float(found.get("estimate", 0)) / count - 1)


def natural() -> Iterator[str]:
    yield "| count | cmodel | MB | Ganak |"
    yield "|---|--:|--:|--:|"
    for name, case in cases("natural").items():
        own = exactly(case, 10)
        memory = f"{own.megabytes:.0f}" if own.answer is not None else ""
        yield f"| {name} | {own} | {memory} | {peer('ganak', case[0], 10) or 'no clauses'} |"


def estimates() -> Iterator[str]:
    yield "| count | cmodel's error, the median of three seeds | ApproxMC's error |"
    yield "|---|--:|--:|"
    for name, case in cases("estimates").items():
        own = statistics.median(error(estimate(case, 5, seed), case[1]) for seed in range(3))
        theirs = peer("approxmc", case[0], 5)
        yield f"| {name} | {own:.1%} | {f'{abs(theirs.answer / case[1] - 1):.1%}' if theirs and theirs.answer else 'no answer'} |"


def coverage() -> Iterator[str]:
    yield "| count | runs with an interval | of which hold the count |"
    yield "|---|--:|--:|"
    every = cases("estimates") | cases("natural") | sequence_cases()
    chosen = ("walks", "avoid132", "dedekind", "necklaces", "hertzsprung", "posets", "districts", "A000170", "A213434", "A176127")
    for name, case in every.items():
        if name.startswith(chosen):
            runs = [estimate(case, 2, seed) for seed in range(20)]
            with_interval = [run for run in runs if run.get("low") and not run["count"]]
            held = sum(float(run["low"]) <= case[1] <= float(run["high"]) for run in with_interval)
            yield f"| {name} | {len(with_interval)} | {held} |"


def sequences() -> Iterator[str]:
    yield "| sequence | time for the exact count | error of an estimate in 10 s |"
    yield "|---|--:|--:|"
    for name, case in sequence_cases().items():
        own = exactly(case, 10)
        yield f"| {name} | {own} | {'' if own.answer else f'{error(estimate(case, 10), case[1]):.1%}'} |"
