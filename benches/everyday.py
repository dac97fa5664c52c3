"""Puzzles as a newcomer writes them, against Gecode and against a plain search in Python."""

import json
from collections.abc import Iterator
from pathlib import Path

import yaml
from measure import OUTSIDE_MODELS, ROOT, Result, agree, cmodel, gecode, outside, python

COUNTED = ["wordle", "soma", "magic_hexagon", "pandigital", "self_describing", "change", "four_cubes", "progressions", "de_bruijn"]
NOT_INCLUDED = ["klotski", "water_sort", "pancakes", "couples", "lights_out", "knights_tour", "hidato", "wordle", "soma", "wedding"]


def outside_models(group: str, names: list[str]) -> list[Path]:
    folder = outside(OUTSIDE_MODELS, group)
    return [folder / f"{name}.yaml" for name in names] if folder else []


def ratio(own: Result, theirs: Result) -> str:
    if own.answer is None:
        return ""
    shown = f"{'< ' * (theirs.answer is None)}{own.seconds / theirs.seconds:.2g}"
    return f"**{shown}**" if own.seconds > theirs.seconds else shown


def arithmetic() -> Iterator[str]:
    yield "| puzzle | solutions | cmodel | Gecode | cmodel ÷ Gecode | our MB |"
    yield "|---|--:|--:|--:|--:|--:|"
    for path in outside_models("arithmetic", ["donald", "fractions", "primes", "polydivisible", "squares"]):
        name = path.stem
        own = cmodel("count", path)
        theirs = gecode(name, {}, "all")
        agree(name, own, theirs)
        yield f"| {name} | {own.answer} | {own} | {theirs} | {ratio(own, theirs)} | {own.megabytes:.0f} |"


def outcome(output: Path) -> int:
    """The optimum, or the cost of the plan; otherwise 1 for a solution, and -1 for none."""
    result = json.loads(output.read_text())
    if result["status"] == "unsatisfiable":
        return -1
    return int(result.get("objective", result["solutions"][0].get("cost", 1)))


def everyday() -> Iterator[str]:
    yield "| puzzle | wanted | cmodel | Python | cmodel ÷ Python | our MB |"
    yield "|---|---|--:|--:|--:|--:|"
    for path in outside_models("everyday", NOT_INCLUDED) + sorted((ROOT / "benches/models/everyday").iterdir()):
        is_counted = path.stem in COUNTED
        own = cmodel("count", path) if is_counted else cmodel("solve", path, "--format=json", read=outcome)
        model = yaml.safe_load(path.read_text())
        theirs = python("plain/plainly.py", path.stem, model.get("params", {}) | model.get("clues", {}))
        agree(path.stem, own, theirs)
        memory = f"{own.megabytes:.0f}" if own.answer is not None else ""
        yield f"| {path.stem.replace('_', ' ')} | {'count' if is_counted else 'solve'} | {own} | {theirs} | {ratio(own, theirs)} | {memory} |"
