"""MiniZinc instances by other authors, against CP-SAT and Gecode; and counts from MiniZinc against counts from YAML."""

import json
import math
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from instances import BOARDS
from measure import CMODEL, LACKING, OUTSIDE_MINIZINC, PEERS, ROOT, SCRATCH, Data, Result, agree, cmodel, measure, outside, scratch

# For each problem's folder in MiniZinc/minizinc-benchmarks, the names of its model and its data.
INSTANCES = {
    "2dbinpacking": "2DLevelPacking.mzn Class7_20_9.dzn",
    "bacp": "bacp-21.mzn",
    "bibd": "bibd.mzn 15_07_03.dzn",
    "city-position": "city-position.mzn city-4-04.dzn",
    "cutstock": "cutstock.mzn type01_TEST4.dzn",
    "fast-food": "fastfood.mzn ff56.dzn",
    "flexible-jobshop": "fjsp.mzn easy01.dzn",
    "jobshop": "jobshop.mzn jobshop_la02.dzn",
    "kakuro": "kakuro.mzn kakuro_8_8_super.dzn",
    "knights": "knights.mzn 08_14.dzn",
    "langford": "langford.mzn l_2_13.dzn",
    "latin-squares": "latin-squares-fd.mzn 12.dzn",
    "magicseq": "magicseq.mzn 050.dzn",
    "mqueens": "mqueens2.mzn n11.dzn",
    "mrcpsp": "mrcpsp.mzn m4_47_9.dzn",
    "mspsp": "mspsp.mzn hard_04.dzn",
    "nfc": "nfc.mzn 24_4_10.dzn",
    "nsp": "nsp_1.mzn period_14/56.dzn",
    "photo": "photo.mzn photo2.dzn",
    "prize-collecting": "pc.mzn 28-4-7-4.dzn",
    "qcp": "qcp-25-264-2_ext.mzn",
    "quasigroup7": "quasigroup7.mzn 09.dzn",
    "rcpsp": "rcpsp.mzn J90_46_3.dzn",
    "rectangle-packing": "rect_packing.mzn rpp25_true.dzn",
    "shortest_path": "shortest_path.mzn 04.dzn",
    "smelt": "smelt.mzn smelt_2.dzn",
    "sugiyama": "sugiyama2-mznchallenge2010.mzn g5_7_7_7_7_3.dzn",
    "table-layout": "TableLayout.mzn en-1250-1283-line119.dzn",
    "template_design": "template_design.mzn catfood_3.dzn",
    "tents": "tents.mzn tents_3.dzn",
    "trucking": "trucking.mzn 12.dzn",
}
CP_SAT = ROOT / "target/cpsat"
LIMIT = 10


def instance_files(collection: Path, problem: str) -> list[Path]:
    """Each file may lie at any depth in the problem's folder, whose name may have capitals. Empty if one is lacking."""
    folders = [folder for folder in collection.iterdir() if folder.name.lower() == problem]
    files = []
    for name in INSTANCES[problem].split():
        found = [folder / name for folder in folders if (folder / name).exists()]
        if not found:
            found = [file for folder in folders for file in folder.rglob(Path(name).name)]
        if len(found) != 1:
            LACKING.append(f"{collection / problem} must hold one file named {name}, and holds {len(found)}")
            return []
        files += found
    return files


def own_solver() -> Path:
    subprocess.run([CMODEL, "minizinc", "--install", SCRATCH.name], check=True, capture_output=True)
    return Path(SCRATCH.name, "cmodel.msc")


def compiled(files: list[Path], *solver: object) -> tuple[Path, Result]:
    flat = scratch("instance.fzn")
    command = ["minizinc", "-c", "--solver", *solver, "-O-", *files, "-o", flat]
    return flat, measure([command], lambda _: 0, limit=120)


def solved(flat: Path, answers: set[str], *command: object) -> Result:
    """Its answer is `None` unless it was proved. It stops the benchmark if it differs from the `answers` so far."""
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
        if answer == "no answer" or answers - {answer}:
            sys.exit(f"{command[0]} answered {answer}; the answers before it: {sorted(answers)}")
        answers.add(answer)
        return 0

    return measure([[*command, flat]], read, LIMIT)


def bound(own: Result, theirs: Result) -> str:
    """The sign before a ratio of two times, of which one was cut short."""
    if own.answer is None and theirs.answer is not None:
        return "> "
    if own.answer is not None and theirs.answer is None:
        return "< "
    return ""


def mean(ratios: list[float]) -> str:
    return f"{math.prod(ratios) ** (1 / len(ratios)):.2g}"


def minizinc() -> Iterator[str]:
    collection = outside(OUTSIDE_MINIZINC)
    if collection is None:
        return
    instances = {problem: files for problem in INSTANCES if (files := instance_files(collection, problem))}
    if not instances:
        return
    yield "| instance | compiling | our reading | cmodel | CP-SAT | Gecode | cmodel ÷ CP-SAT | our MB | CP-SAT's MB |"
    yield "|---|--:|--:|--:|--:|--:|--:|--:|--:|"
    solver, rows = own_solver(), []
    for problem, files in instances.items():
        answers: set[str] = set()
        flat, compiling = compiled(files, solver)
        reading = cmodel("check", flat, read=lambda _: 0)
        own = solved(flat, answers, CMODEL, "minizinc")
        flat, _ = compiled(files, CP_SAT / "share/minizinc/solvers/ortools.msc")
        cp_sat = solved(flat, answers, CP_SAT / "bin/fz", "-f")
        flat, _ = compiled(files, "gecode", "-G", "std")
        gecode = solved(flat, answers, "fzn-gecode")
        rows.append((own, cp_sat, gecode))
        ratio = own.seconds / cp_sat.seconds
        shown = f"{bound(own, cp_sat)}{ratio:.2g}"
        if ratio > 1:
            shown = f"**{shown}**"
        sizes = " | ".join(f"{one.megabytes:.0f}" if one.megabytes else "" for one in (own, cp_sat))
        yield f"| {problem} | {compiling} | {reading} | {own} | {cp_sat} | {gecode} | {shown} | {sizes} |"
    proved = " | ".join(str(sum(one.answer is not None for one in column)) for column in zip(*rows))
    yield f"| proved, and the geometric mean | | | {proved} | {mean([row[0].seconds / row[1].seconds for row in rows])} | | |"


def grid_graph(n: int, colours: int) -> Data:
    across = [[cell, cell + 1] for cell in range(1, n * n + 1) if cell % n]
    return {"n": n * n, "k": colours, "edge": across + [[cell, cell + n] for cell in range(1, n * n - n + 1)]}


def minizinc_counts() -> Iterator[str]:
    yield "| count | from FlatZinc | from YAML | FlatZinc ÷ YAML |"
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
