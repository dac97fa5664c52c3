"""MiniZinc instances by other authors, against CP-SAT and Gecode; and counts from MiniZinc against counts from YAML."""

import csv
import json
import math
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from instances import BOARDS
from measure import CMODEL, PEERS, ROOT, SCRATCH, Data, Result, agree, cmodel, measure, scratch
from targets import SHARED

INSTANCES = SHARED / "acceptance/minizinc"
CP_SAT = ROOT / "target/cpsat"
LIMIT = 10


def own_solver() -> Path:
    subprocess.run([CMODEL, "minizinc", "--install", SCRATCH.name], check=True, capture_output=True)
    return Path(SCRATCH.name, "cmodel.msc")


def compiled(files: list[Path], *solver: object) -> tuple[Path, Result]:
    flat = scratch("instance.fzn")
    command = ["minizinc", "-c", "--solver", *solver, "-O-", *files, "-o", flat]
    return flat, measure([command], lambda _: 0, limit=120)


def solved(flat: Path, expected: str, *command: object) -> Result:
    """Its answer is `None` unless it was proved. It stops the benchmark if it contradicts the known one."""
    goal = re.search(r"(?:minimize|maximize) (\w+);\s*$", flat.read_text())
    if goal:
        flat.write_text(re.sub(rf"(?m)^var .*: {goal[1]}\b(?!.*output_var)", r"\g<0> :: output_var", flat.read_text()))

    def read(output: Path) -> int:
        text = output.read_text()
        if "=====UNSATISFIABLE=====" in text:
            answer = "unsatisfiable"
        elif goal:
            answer = re.findall(rf"(?m)^{goal[1]} = (-?\d+);", text.partition("==========")[0] if "==========" in text else "")[-1]
        else:
            answer = "satisfiable" if "----------" in text else "no answer"
        if answer != expected:
            sys.exit(f"{command[0]} answered {answer}, and not {expected}")
        return 0

    return measure([[*command, flat]], read, LIMIT)


def mean(ratios: list[float]) -> str:
    return f"{math.prod(ratios) ** (1 / len(ratios)):.2g}"


def minizinc() -> Iterator[str]:
    yield "| instance | compiling | our reading | cmodel | CP-SAT | Gecode | ours over CP-SAT's | our MB | CP-SAT's MB |"
    yield "|---|--:|--:|--:|--:|--:|--:|--:|--:|"
    solver, rows = own_solver(), []
    for instance in csv.DictReader((INSTANCES / "answers.tsv").read_text().splitlines(), delimiter="\t"):
        files, answer = [INSTANCES / instance["folder"] / name for name in instance["files"].split()], instance["answer"]
        flat, compiling = compiled(files, solver)
        reading = cmodel("check", flat, read=lambda _: 0)
        own = solved(flat, answer, CMODEL, "minizinc")
        flat, _ = compiled(files, CP_SAT / "share/minizinc/solvers/ortools.msc")
        cp_sat = solved(flat, answer, CP_SAT / "bin/fz", "-f")
        flat, _ = compiled(files, "gecode", "-G", "std")
        gecode = solved(flat, answer, "fzn-gecode")
        rows.append((own, cp_sat, gecode))
        ratio = own.seconds / cp_sat.seconds
        shown = f"**{ratio:.2g}**" if ratio > 1 else f"{ratio:.2g}"
        sizes = " | ".join(f"{one.megabytes:.0f}" if one.megabytes else "" for one in (own, cp_sat))
        yield f"| {instance['folder']} | {compiling} | {reading} | {own} | {cp_sat} | {gecode} | {shown} | {sizes} |"
    proved = " | ".join(str(sum(one.answer is not None for one in column)) for column in zip(*rows))
    yield f"| proved, and the geometric mean | | | {proved} | {mean([row[0].seconds / row[1].seconds for row in rows])} | | |"


def grid_graph(n: int, colours: int) -> Data:
    across = [[cell, cell + 1] for cell in range(1, n * n + 1) if cell % n]
    return {"n": n * n, "k": colours, "edge": across + [[cell, cell + n] for cell in range(1, n * n - n + 1)]}


def minizinc_counts() -> Iterator[str]:
    yield "| count | from FlatZinc | from YAML | ratio |"
    yield "|---|--:|--:|--:|"
    cases: list[tuple[str, str, Data, str]] = [
        ("domino tilings of 16x16", "dominoes", {"n": 16}, "models/dominoes.yaml"),
        ("3-colourings of a 12x12 grid", "colouring", grid_graph(12, 3), "benches/models/colouring.yaml"),
        ("q1", "balloon", BOARDS["q1"], "models/q1.yaml"),
    ]
    for title, model, data, file in cases:
        given = scratch("data.json", json.dumps(data))
        from_flatzinc = cmodel("count", compiled([PEERS / f"minizinc/{model}.mzn", given], own_solver())[0])
        from_yaml = cmodel("count", file, *([] if model == "balloon" else ["--data", given]))
        agree(title, from_flatzinc, from_yaml)
        yield f"| {title} | {from_flatzinc} | {from_yaml} | {from_flatzinc.seconds / from_yaml.seconds:.2g} |"
