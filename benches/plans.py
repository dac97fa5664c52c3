"""Plans: the rate of a search, sliding puzzles against clingo, and loop-free walks against the same paths as a model."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from measure import CMODEL, OUTSIDE_MODELS, agree, clingo, cmodel, once, outside, solve

EIGHT = [7, 2, 4, 5, 0, 6, 8, 3, 1]
FIFTEEN = [6, 1, 8, 2, 5, 7, 12, 3, 10, 11, 0, 4, 9, 13, 14, 15]


def search_rate(pegs: Path) -> str:
    command: list[object] = [CMODEL, "solve", pegs, "--backend=search", "--jobs=1", "--timeout=5", "--stats"]
    statistics = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False).stderr
    seen, expanded = (int(re.findall(rf"{name}: (\d+)", statistics)[0]) for name in ("states", "states expanded"))
    megabytes = once([command], lambda _: 0, 30).megabytes
    rate, size = round(expanded / 5, -3), megabytes * 1e6 / seen
    return f"\nIn peg solitaire, `search` expands {rate:,.0f} states a second, and keeps each in {size:.0f} bytes."


def sliding(file: object, scrambled: list[int], steps: int) -> str:
    title = f"the {len(scrambled) - 1}-puzzle"
    own = solve(file, "one", data={"scrambled": scrambled})
    theirs = clingo("eight_puzzle", {"scrambled": scrambled, "steps": steps}, "one", limit=60)
    agree(title, own, theirs)
    return f"| {title}, {steps} moves | {own} | clingo, told the length | {theirs} | {own.seconds / theirs.seconds:.2g} |"


def plans() -> Iterator[str]:
    yield "| work | cmodel | peer | its time | cmodel ÷ peer |"
    yield "|---|--:|---|--:|--:|"
    yield sliding("models/eight_puzzle.yaml", EIGHT, 20)
    folder = outside(OUTSIDE_MODELS, "journeys")
    if folder is None:
        return
    yield sliding(folder / "fifteen.yaml", FIFTEEN, 22)
    own, theirs = cmodel("count", folder / "walks.yaml", "-Dn=10"), cmodel("count", "models/grid_paths.yaml", "-Dn=10")
    agree("walks", own, theirs)
    yield f"| counting the walks across 10x10 | {own} | the same paths as a `model` | {theirs} | {own.seconds / theirs.seconds:.2g} |"
    yield search_rate(folder / "pegs.yaml")
