"""Proves the exports, the schema and the shards against programs that are not ours: check.py PATH/TO/cmodel"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jsonschema
import yaml
from pysat.formula import CNF
from pysat.solvers import Cadical153
from ruamel.yaml import YAML

MODELS = Path(__file__).resolve().parents[2] / "models"
CMODEL = str(Path(sys.argv[1]).resolve())
SCRATCH = tempfile.TemporaryDirectory()

Values = dict[str, int]


def run(*command: object, text: str | None = None, check: bool = True) -> str:
    return subprocess.run([str(word) for word in command], input=text, stdout=subprocess.PIPE, text=True, check=check).stdout


def saved(text: str, name: str) -> Path:
    path = Path(SCRATCH.name, name)
    path.write_text(text, encoding="utf-8")
    return path


def mapped_back(encoding: str, values: Values) -> Values:
    """Each `map NAME = CONSTANT + WEIGHT*VARIABLE ...` line, worked out."""

    def value(terms: str) -> int:
        constant, *parts = terms.split(" + ")
        return int(constant) + sum(int(part.split("*", 1)[0]) * values.get(part.split("*", 1)[1].strip("|"), 0) for part in parts)

    return {name: value(terms) for name, terms in re.findall(r"^\S+ map (\S+) = (.*)$", encoding, re.M)}


def as_answer(shown: Values) -> Any:
    """`x[1,2]` becomes nested lists, and `step3.with.x` a list of actions. The map is in the right order."""
    answer: dict[str, Any] = {}
    steps: dict[str, dict[str, int]] = {}
    for name, value in shown.items():
        if step := re.fullmatch(r"(step\d+)\.(?:action|with\.(.*))", name):
            steps.setdefault(step[1], {}).update({step[2]: value} if step[2] else {})
        elif "[" not in name:
            answer[name] = value
        else:
            base, indices = name.rstrip("]").split("[")
            level = answer.setdefault(base, [])
            for index in map(int, indices.split(",")[:-1]):
                level += [[] for _ in range(index - len(level))]
                level = level[index - 1]
            level.append(value)
    return list(steps.values()) if steps else answer


def pysat_models(encoding: str) -> list[Values]:
    shown = [int(word) for line in re.findall(r"^c p show (.*) 0$", encoding, re.M) for word in line.split()]
    models = []
    with Cadical153(bootstrap_with=CNF(from_string=encoding)) as solver:
        while solver.solve():
            true = {literal for literal in solver.get_model() if literal > 0}
            models.append({f"x{variable}": 1 for variable in true})
            solver.add_clause([-variable if variable in true else variable for variable in shown])
    return models


def smt(program: str) -> Callable[[str], Values]:
    def solve(encoding: str) -> Values:
        output = run(program, saved(encoding, "model.smt2"))
        assert output.startswith("sat"), output
        found = re.findall(r"\(define-fun (\|[^|]*\||\S+) \(\) \w+\s+(true|false|\d+|\(- \d+\))", output)
        return {name.strip("|"): int({"true": "1", "false": "0"}.get(value, re.sub(r"[() ]", "", value))) for name, value in found}

    return solve


def cbc(encoding: str) -> Values:
    solution = saved("", "solution.txt")
    run("cbc", saved(encoding, "model.lp"), "solve", "solution", solution)
    status, *rows = solution.read_text().splitlines()
    assert status.startswith("Optimal"), status
    return {row.split()[1]: round(float(row.split()[2])) for row in rows}


def clasp(encoding: str) -> Values:
    output = run("clasp", "--quiet=1", saved(encoding, "model.opb"), check=False)
    assert re.search(r"^s (SATISFIABLE|OPTIMUM FOUND)", output, re.M), output
    return {word: 1 for line in re.findall(r"^v (.*)$", output, re.M) for word in line.split()}


def check_exports() -> None:
    # It has hidden variables, negative values, a product, a quotient and a wide domain.
    mixed = "variables: {x: -4..4, y: -3..5, p: bool, w: 0..100000}\nshow: [x, y]\n"
    mixed += "constraints:\n- x * y < -3 or p and x // 3 == y % 2\n- w == 1000 * abs(x) + 7\n"
    problems: list[tuple[list[object], int | None]] = [
        ([MODELS / "q3.yaml"], None),
        ([MODELS / "queens.yaml", "-Dn=6"], None),
        ([MODELS / "river.yaml", "--steps=11"], None),
        ([saved(mixed, "mixed.yaml")], None),
        ([MODELS / "golomb.yaml", "-Dn=4"], 6),
    ]
    solvers = [("smtlib", smt("z3")), ("smtlib", smt("cvc5")), ("lp", cbc), ("opb", clasp)]
    for arguments, optimum in problems:
        found = []
        if optimum is None:
            dimacs = run(CMODEL, "encode", *arguments, "--to", "dimacs")
            found = [mapped_back(dimacs, model) for model in pysat_models(dimacs)]
            assert len(found) == len({str(one) for one in found}) == int(run(CMODEL, "count", *arguments)), arguments
        # cvc5 does not optimise.
        for to, solve in solvers if optimum is None else [solvers[0], *solvers[2:]]:
            encoding = run(CMODEL, "encode", *arguments, "--to", to)
            found.append(mapped_back(encoding, solve(encoding)))
            assert optimum in (None, found[-1].get("mark[4]")), (to, found[-1])
        print(run(CMODEL, "check", *arguments, "-", text=json.dumps({"solutions": [as_answer(one) for one in found]})), end="")
    long_map = run(CMODEL, "encode", "-", "--to", "lp", text="variables: {x: {shape: [90000], domain: 7..7}, y: 1..40}\nconstraints: y * y == 81")
    assert mapped_back(long_map, cbc(long_map))["y"] == 9
    assert run(CMODEL, "count", MODELS / "q3.yaml") == "96\n"


def check_schema() -> None:
    validator = jsonschema.Draft7Validator(json.loads(run(CMODEL, "schema")))
    texts = [path.read_text(encoding="utf-8") for path in MODELS.glob("*.yaml")]
    texts += [run(CMODEL, "new", kind) for kind in ("balloon", "river", "model", "plan")]
    for text in texts:
        validator.validate(json.loads(json.dumps(YAML(typ="safe").load(text))))
    assert len(texts) > 20 and not validator.is_valid({"board": "..", "baloons": {"1": 2}})
    print(f"{len(texts)} files fit the schema.")
    # With any one key gone or respelt, the schema and the reader still agree.
    plan = {"state": {"x": {"domain": "0..1", "start": 0}}, "actions": {"up": {"set": {"x": 1}}}, "goal": "x == 1"}
    files: list[dict[str, Any]] = [plan, {"board": ["..."], "balloons": [1]}, {"travelers": ["a"], "seats": 1}]
    files += [{key: value for key, value in file.items() if key != gone} for file in files for gone in file]
    files += [{**plan, "state": {"x": keys}} for keys in ({"domain": "0..1"}, {"start": 0})]
    files += [{"variables": {"x": {"shape": [2]}}}, {"board": ["..."], "remaining": [1]}, {"kind": "plan"}]
    files += [{"$schema": "cmodel.json", "variables": {"x": "1..2"}, "minimise": "x", **more} for more in ({}, {"maximize": "x"})]
    for file in files:
        is_read = subprocess.run([CMODEL, "check", "-"], input=json.dumps(file), text=True, capture_output=True).returncode == 0
        assert validator.is_valid(file) == is_read, file


def check_yaml() -> None:
    """PyYAML reads YAML 1.1, in which many words are Booleans, numbers or dates."""
    names = ["on", "No", "y", "OFF", "null", "1_000", "1:30", "010", "0b1", "2001-01-01", "=", "<<", "~", ".inf", "a\nb"]
    actions = {name: {"when": f"n == {at}", "set": {"n": at + 1}} for at, name in enumerate(names)}
    plan = json.dumps({"state": {"n": {"domain": "0..99", "start": 0}}, "actions": actions, "goal": f"n == {len(names)}"})
    for command in (["solve"], ["solve", "--all"], ["count"], ["hint"]):
        as_yaml, as_json = (run(CMODEL, *command, "-", "--format", to, text=plan) for to in ("yaml", "json"))
        assert yaml.safe_load(as_yaml) == json.loads(as_json), as_yaml
    print("PyYAML reads what the JSON says.")


def check_shards() -> None:
    command = [CMODEL, "count", MODELS / "queens.yaml", "-Dn=10", "--shard", "{}/5"]
    counts = [int(line) for line in run("parallel", "--will-cite", *command, ":::", *range(1, 6)).split()]
    assert sum(counts) == 724 and min(counts) > 0, counts
    print(f"GNU parallel's shards add up: {counts}")


if __name__ == "__main__":
    check_exports()
    check_schema()
    check_yaml()
    check_shards()
