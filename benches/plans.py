"""Plans: the rate of a search, sliding puzzles against clingo, and loop-free walks against the same paths as a model."""

import re
import subprocess
import sys
from collections.abc import Iterator

from measure import CMODEL, agree, clingo, cmodel, once, solve
from targets import SHARED

JOURNEYS = SHARED / "acceptance/journeys"
FIFTEEN = [6, 1, 8, 2, 5, 7, 12, 3, 10, 11, 0, 4, 9, 13, 14, 15]


def search_rate() -> str:
    command: list[object] = [CMODEL, "solve", JOURNEYS / "pegs.yaml", "--backend=search", "--jobs=1", "--timeout=5", "--stats"]
    statistics = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False).stderr
    seen, expanded = (int(re.findall(rf"{name}: (\d+)", statistics)[0]) for name in ("states", "states expanded"))
    megabytes = once([command], lambda _: 0, 30).megabytes
    rate, size = round(expanded / 5, -3), megabytes * 1e6 / seen
    return f"\nIn peg solitaire, `search` expands {rate:,.0f} states a second, and keeps each in {size:.0f} bytes."


def plans() -> Iterator[str]:
    if not JOURNEYS.exists():
        sys.exit(f"the plans suite needs the puzzles in {JOURNEYS}")
    yield "| work | cmodel | peer | | cmodel ÷ peer |"
    yield "|---|--:|---|--:|--:|"
    eight = [7, 2, 4, 5, 0, 6, 8, 3, 1]
    for title, file, scrambled, steps in (("8", "models/eight_puzzle.yaml", eight, 20), ("15", JOURNEYS / "fifteen.yaml", FIFTEEN, 22)):
        own = solve(file, "one", data={"scrambled": scrambled})
        theirs = clingo("eight_puzzle", {"scrambled": scrambled, "steps": steps}, "one", limit=60)
        agree(title, own, theirs)
        yield f"| the {title}-puzzle, {steps} moves | {own} | clingo, told the length | {theirs} | {own.seconds / theirs.seconds:.2g} |"
    own, theirs = cmodel("count", JOURNEYS / "walks.yaml", "-Dn=10"), cmodel("count", "models/grid_paths.yaml", "-Dn=10")
    agree("walks", own, theirs)
    yield f"| counting the walks across 10x10 | {own} | the same paths as a `model` | {theirs} | {own.seconds / theirs.seconds:.2g} |"
    yield search_rate()
