"""Proving pencil puzzles unique, counting tilings, and setting new puzzles."""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import OUTSIDE_MODELS, OUTSIDE_PEERS, PEERS, agree, cmodel, lines, measure, number, outside, scratch


def uniqueness() -> Iterator[str]:
    folder = outside(OUTSIDE_MODELS, "pencil")
    peer = outside(OUTSIDE_PEERS, "pencil.py")
    if folder is None or peer is None:
        return
    ratios = []
    for drawing in sorted(folder.glob("*_*x*.txt")):
        genre = drawing.name.split("_")[0]
        own = cmodel("count", f"models/{genre}.yaml", "--data", f"clue={drawing}")
        theirs = measure([[sys.executable, peer, genre, drawing]], number)
        agree(drawing.stem, own, theirs)
        ratios.append(own.seconds / theirs.seconds)
        yield f"| {drawing.stem.replace('_', ' ')} | {own} | clingo | {theirs} | {ratios[-1]:.2g} |"
    yield f"| geometric mean | | | | {statistics.geometric_mean(ratios):.2g} |"


def pencil() -> Iterator[str]:
    yield "| puzzle | cmodel | peer | its time | cmodel ÷ peer |"
    yield "|---|--:|---|--:|--:|"
    yield from uniqueness()
    own = cmodel("count", "models/pentominoes.yaml", limit=60)
    theirs = measure([[sys.executable, PEERS / "pentominoes.py"]], number, 300)
    agree("pentominoes", own, theirs)
    yield f"| the {own.answer} pentomino tilings of 6x10 | {own} | xcover | {theirs} | {own.seconds / theirs.seconds:.2g} |"
    new = scratch("new.yaml")

    def keep(output: Path) -> int:
        return new.write_bytes(output.read_bytes())

    yield "\n| new puzzle, over five seeds | generating | solving it | generating ÷ solving |"
    yield "|---|--:|--:|--:|"
    for title, genre, flags in (("9x9 sudoku", "sudoku", []), ("10x10 slitherlink", "slitherlink", ["-Drows=10", "-Dcolumns=10"])):
        generating, solving = 0.0, 0.0
        for seed in range(5):
            generating += cmodel("generate", f"models/{genre}.yaml", *flags, "--seed", seed, read=keep, limit=60).seconds / 5
            solving += cmodel("solve", new, read=lines).seconds / 5
        yield f"| {title} | {generating * 1000:.0f} ms | {solving * 1000:.2g} ms | {generating / solving:.0f} |"
