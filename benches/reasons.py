"""Grades against Tatham's levels, and the time for hints, walks and puzzles set to a grade."""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import yaml
from measure import CMODEL, OUTSIDE_PEERS, PEERS, ROOT, cmodel, measure, number, outside, scratch

# For each genre: the name that a drawing replaces, and how many levels he has.
LEVELS = {"sudoku": ("digit", 5), "slitherlink": ("clue", 3), "akari": ("clue", 3), "hashi": ("clue", 3), "masyu": ("clue", 2)}
SEEDS = range(101, 111)
GENRES = [*LEVELS, "killer_sudoku", "kakuro", "hitori", "nurikabe", "star_battle", "nonogram", "minesweeper"]


def tatham(script: Path, genre: str, level: int, seed: int) -> list[str]:
    """The arguments that name one of his puzzles."""
    drawing = subprocess.run([sys.executable, script, genre, str(level), str(seed)], check=True, capture_output=True, text=True)
    return [f"models/{genre}.yaml", "--data", f"{LEVELS[genre][0]}={scratch('drawing.txt', drawing.stdout)}"]


def output(*arguments: object) -> str:
    return subprocess.run([CMODEL, *map(str, arguments)], cwd=ROOT, check=True, capture_output=True, text=True).stdout


def grade(puzzle: list[str]) -> int:
    return int(json.loads(output("grade", *puzzle, "--format=json"))["score"])


def ranks(values: list[int]) -> list[float]:
    return [sum(other < value for other in values) + values.count(value) / 2 for value in values]


def grades() -> Iterator[str]:
    script = outside(OUTSIDE_PEERS, "tatham.py")
    if script is None:
        return
    yield "| genre | median score at each level | rank correlation |"
    yield "|---|---|--:|"
    correlations = []
    for genre, (_, levels) in LEVELS.items():
        scores = [[grade(tatham(script, genre, level, seed)) for seed in SEEDS] for level in range(levels)]
        his = [level for level in range(levels) for _ in SEEDS]
        correlations.append(statistics.correlation(ranks(his), ranks([score for own in scores for score in own])))
        yield f"| {genre} | {', '.join(f'{statistics.median(own):.0f}' for own in scores)} | {correlations[-1]:.2f} |"
    yield f"| mean | | {statistics.mean(correlations):.2f} |"


def steps(result: Path) -> int:
    return len(json.loads(result.read_text())["steps"])


def reasons() -> Iterator[str]:
    yield "| work | steps | time |"
    yield "|---|--:|--:|"
    hint = cmodel("hint", "models/sudoku.yaml", "--one", "--format=json", read=steps)
    yield f"| a hint on a sudoku with a single | {hint.answer} | {hint} |"
    if script := outside(OUTSIDE_PEERS, "tatham.py"):
        for title, command in (("a hint", ["hint", "--one"]), ("a walk", ["steps"])):
            hardest = [cmodel(*command, *tatham(script, "sudoku", 4, seed), "--format=json", read=steps) for seed in SEEDS]
            worst = max(hardest, key=lambda run: run.seconds)
            yield f"| {title} on Tatham's hardest sudokus, at worst | {worst.answer} | {worst} |"
    for genre in GENRES:
        walk = cmodel("steps", f"models/{genre}.yaml", "--format=json", read=steps)
        yield f"| a walk through {genre.replace('_', ' ')} | {walk.answer} | {walk} |"
    clues = "".join(yaml.safe_load((ROOT / "models/sudoku.yaml").read_text())["clues"]["digit"].split())
    theirs = measure([[sys.executable, PEERS / "stepwise.py", clues]], number, 60)
    yield f"| CPMpy's walk through the gallery's sudoku | {theirs.answer or ''} | {theirs} |"
    new = scratch("new.yaml")
    for genre, flags in (("sudoku", []), ("slitherlink", ["-Drows=7", "-Dcolumns=7"]), ("akari", ["-Drows=10", "-Dcolumns=10"])):
        for difficulty in ("easy", "hard"):
            runs = []
            for seed in range(3):
                request = ["generate", f"models/{genre}.yaml", *flags, "--difficulty", difficulty, "--seed", seed]
                runs.append(cmodel(*request, read=lambda made: new.write_bytes(made.read_bytes()), limit=60))
                if output("count", new, "--backend=z3") != "1\n" or not output("grade", new).startswith(difficulty):
                    sys.exit(f"{request} gave a puzzle that is not unique, or not {difficulty}")
            yield f"| a new {genre} at {difficulty} | | {max(runs, key=lambda run: run.seconds)} |"
