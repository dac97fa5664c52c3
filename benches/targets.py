"""Single comparisons: balloons, rivers, grounding, counting, and explanations."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import instances
from instances import BOARDS, board_file
from measure import OUTSIDE_MODELS, OUTSIDE_PEERS, Result, agree, clingo, cmodel, gecode, lines, measure, number, outside, python, scratch, solve

HEAD = "| work | cmodel | peer | its time | speed-up: peer ÷ cmodel | our MB |\n|---|--:|---|--:|--:|--:|"


def row(title: str, own: Result, peer: str, theirs: Result, same_answer: bool = True) -> str:
    agree(title, own, *[theirs] * same_answer)
    ratio = theirs.seconds / own.seconds
    shown = ("> " if theirs.answer is None else "") + (f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}")
    return f"| {title} | {own} | {peer} | {theirs} | {shown} | {own.megabytes:.0f} |"


def balloons() -> Iterator[str]:
    yield HEAD
    for name, wanted in [("q1", "one"), ("q2", "one"), ("q3", "one"), ("lingo", "one"), ("q1", "all")]:
        own = solve(f"models/{name}.yaml", wanted, "--backend=varisat")
        yield row(f"{wanted} of {name}, varisat", own, "Gecode", gecode("balloon", BOARDS[name], wanted))
    for n in (6, 8):
        data = instances.open_board(n)
        own = solve(scratch("open.yaml", board_file(data)), "one")
        yield row(f"one of a half-full {n}x{n} board, auto", own, "Gecode", gecode("balloon", data, "one"))
    plain = python("others.py", "z3_plain", BOARDS["q3"], limit=60)
    yield row("all of q3, Z3", solve("models/q3.yaml", "all", "--backend=z3"), "Z3 with `Int` and `ite`", plain)


def river() -> Iterator[str]:
    yield HEAD
    small, large = {"m": 3, "seats": 2, "steps": 11}, {"m": 100, "seats": 4, "steps": 197}
    yield row("all 4 plans, varisat", solve("models/river.yaml", "all", "--backend=varisat"), "Gecode, 11 steps", gecode("river", small, "all"))
    own = cmodel("count", "models/river.yaml", "-Dm=100", "-Dc=100", "-Db=4", "--shortest")
    yield row("count the shortest for 100 and 100", own, "clingo, 197 steps", clingo("river", large, "all", limit=60))


def counting() -> Iterator[str]:
    yield HEAD
    ring, open6 = scratch("ring.yaml", board_file(BOARDS["ring"])), "models/open6.yaml"
    yield row("count q1", cmodel("count", "models/q1.yaml"), "Gecode", gecode("balloon", BOARDS["q1"], "all"))
    listed = gecode("balloon", BOARDS["ring"], "all", limit=200)
    yield row("count ring", cmodel("count", ring), "Gecode", listed)
    yield row("list ring as JSON Lines", solve(ring, "all"), "Gecode", listed)
    alone = cmodel("count", open6)
    if source := outside(OUTSIDE_PEERS, "dense_count.cpp"):
        program = scratch("dense")
        subprocess.run(["g++", "-O3", "-march=native", "-o", program, source], check=True)
        dense = measure([[program, "/".join(["......"] * 6), "6:4", "3:4", "2:5", "1:5"]], number)
        yield row("count open6", alone, f"`dense_count.cpp`, {dense.megabytes:.0f} MB", dense)
    yield row("count open6, two threads", cmodel("count", open6, jobs=2), "one thread", alone)
    ganak = python("others.py", "ganak_dominoes", {"n": 8})
    yield row("count 8x8 domino tilings", cmodel("count", "models/dominoes.yaml", "-Dn=8"), "Ganak", ganak)
    larger = cmodel("count", "models/dominoes.yaml", "-Dn=12")
    yield f"| count 12x12 domino tilings | {larger} | | | | {larger.megabytes:.0f} |"
    yield row("count q3 as a 0-1 model", cmodel("count", "models/balloon_zero_one.yaml"), "as a `balloon`", cmodel("count", "models/q3.yaml"))
    yield "\n| open board, half full, default budget | digits in the count | one thread | two threads | MB |\n|---|--:|--:|--:|--:|"
    for n in range(4, 10):
        file = scratch("open.yaml", board_file(instances.open_board(n)))
        # No digits are printed where the budget runs out.
        flags: list[object] = ["count", file, "--backend=diagram"]
        one, two = (cmodel(*flags, read=lambda out: int(out.read_text() or 0), jobs=jobs, limit=120) for jobs in (1, 2))
        agree(f"{n}x{n}", one, two)
        yield f"| {n}x{n} | {len(str(one.answer)) if one.answer else 'gives up'} | {one} | {two} | {one.megabytes:.0f} |"


def insight() -> Iterator[str]:
    def size(output: Path) -> int:
        return len(json.loads(output.read_text())["conflict"])

    yield HEAD
    # The gallery's sudoku, with a clue added that is wrong but clashes with no other directly.
    wrong = instances.small_sudoku("531070000600195000098000060800060003400803001700020006060000280000419005000080079")
    for title, file, data in [("sudoku", "benches/models/sudoku.yaml", wrong), ("roster", "benches/models/roster.yaml", {"nights": 1})]:
        theirs = python("others.py", f"mus_{title}", data, limit=60)
        own = cmodel("explain", file, "--data", scratch("given.json", json.dumps(data)), "--format=json", read=size)
        yield row(f"explain a {title} ({own.answer} rules)", own, f"CPMpy's `mus` ({theirs.answer})", theirs, same_answer=False)

    def hint_over_solve(file: object) -> float:
        return cmodel("hint", file, read=lines).seconds / cmodel("solve", file, read=lines).seconds

    yield f"\n`hint` takes {hint_over_solve('models/sudoku.yaml'):.1f} times as long as `solve` on the gallery's sudoku,"
    if folder := outside(OUTSIDE_MODELS, "levels"):
        levels = [hint_over_solve(file) for file in sorted(folder.glob("*.yaml"))]
        yield f"and at most {max(levels):.1f} times on {len(levels)} levels of the game."
