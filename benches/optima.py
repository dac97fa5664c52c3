"""Optimisation against CP-SAT: the objective over ten seconds on one thread, as a table and as a picture."""

import json
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import CMODEL, LACKING, PEERS, ROOT, Data, once, scratch
from optimum_cases import Case, given, made_up

LIMIT = 10.0
# cmodel prints only its last solution, so it is run to each of these times. Each run takes the same course.
TIMES = [0.1, 0.3, 1.0, 3.0, LIMIT]
COLOURS = {"cmodel": "#0b62a4", "CP-SAT": "#c2570c"}


@dataclass
class Run:
    # Seconds, and the objective by then.
    trace: list[tuple[float, int]]
    proved: float | None
    megabytes: float

    def after(self, seconds: float) -> int | None:
        return next((value for time, value in reversed(self.trace) if time <= seconds), None)

    def rank(self, sign: int) -> tuple[float, float]:
        return (sign * self.trace[-1][1] if self.trace else math.inf, self.proved or math.inf)


def answered(*command: object) -> tuple[Data, float, float]:
    answer: Data = {}

    def read(output: Path) -> int:
        answer.update(json.loads(output.read_text(encoding="utf-8")))
        return 0

    result = once([list(command)], read, 3 * LIMIT)
    return answer, result.seconds, result.megabytes


def ours(case: Case) -> Run:
    run, data = Run([], None, 0), scratch("data.json", json.dumps(case.changes))
    for limit in TIMES:
        answer, seconds, run.megabytes = answered(CMODEL, "solve", case.file, "--data", data, "--format=json", "--jobs=1", f"--timeout={limit}")
        if (objective := answer.get("objective")) is not None:
            run.trace.append((min(seconds, limit), objective[0] if isinstance(objective, list) else objective))
        if answer["status"] != "unknown":
            run.proved = seconds
            break
    return run


def theirs(case: Case) -> Run:
    runs, data = [], scratch("data.json", json.dumps(case.params()))
    for linearisation in (1, 2):
        answer, _, megabytes = answered(sys.executable, PEERS / "cpsat_optima.py", case.problem, data, linearisation, LIMIT)
        runs.append(Run([(min(time, LIMIT), value) for time, value in answer["trace"]], answer["proved"], megabytes))
    return min(runs, key=lambda run: run.rank(case.sign()))


def behind(value: int | None, goal: int | None, sign: int, allowed: float) -> str:
    """The value, in bold if it is further behind the goal than is allowed."""
    is_loss = goal is not None and (value is None or sign * (value - goal) > allowed * abs(goal))
    shown = "none" if value is None else str(value)
    return f"**{shown}**" if is_loss else shown


def panel(case: Case, runs: dict[str, Run]) -> str:
    """How far each side is from the better final value, against a logarithmic time."""
    best = case.sign() * min(run.rank(case.sign())[0] for run in runs.values())

    def x(seconds: float) -> float:
        return 30 + 55 * math.log10(max(seconds, 0.01) / 0.01)

    def y(value: int) -> float:
        return 100 - 160 * min(abs(value - best) / abs(best), 0.5)

    parts = [f'<text x="30" y="12">{case.title}</text><path d="M30 20V100H195" fill="none" stroke="#999"/>']
    parts += [f'<text x="{x(time):.0f}" y="114" text-anchor="middle" fill="#666">{time:g} s</text>' for time in (0.1, 1, 10)]
    parts += [f'<text x="27" y="{height}" text-anchor="end" fill="#666">{label}</text>' for height, label in ((25, "50%"), (103, "0"))]
    for (name, run), width in zip(runs.items(), (3, 1.5)):
        if run.trace:
            steps = "".join(f"H{x(time):.1f}V{y(value):.1f}" for time, value in run.trace)
            end = x(run.proved or LIMIT)
            outline = f"M{x(run.trace[0][0]):.1f} {y(run.trace[0][1]):.1f}{steps}H{end:.1f}"
            parts.append(f'<path d="{outline}" fill="none" stroke="{COLOURS[name]}" stroke-width="{width}"/>')
            parts += [f'<circle cx="{end:.1f}" cy="100" r="{2 + width}" fill="{COLOURS[name]}"/>'] if run.proved else []
    return "".join(parts)


def picture(panels: list[str]) -> str:
    height = 40 + 125 * math.ceil(len(panels) / 4)
    placed = [f'<g transform="translate({5 + 210 * (at % 4)} {35 + 125 * (at // 4)})">{one}</g>' for at, one in enumerate(panels)]
    names = " and ".join(f'<tspan fill="{colour}" font-weight="bold">{name}</tspan>' for name, colour in COLOURS.items())
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 850 {height}" font-family="sans-serif" font-size="11">'
    title = f'<text x="10" y="20" font-size="14">How far {names} are behind the better final value. A dot is a proof.</text>'
    return "\n".join([head, f'<rect width="850" height="{height}" fill="white"/>', title, *placed, "</svg>\n"])


def optima() -> Iterator[str]:
    yield "| problem | cmodel after 1 s | cmodel after 10 s | CP-SAT after 10 s | our proof | CP-SAT's proof | our MB | CP-SAT's MB |"
    yield "|---|--:|--:|--:|--:|--:|--:|--:|"
    panels = []
    for case in given() + made_up():
        own, peer, sign = ours(case), theirs(case), case.sign()
        last, goal = own.after(LIMIT), peer.after(LIMIT)
        for prover, other in ((own, peer), (peer, own)):
            if prover.proved and other.rank(sign)[0] < prover.rank(sign)[0]:
                sys.exit(f"{case.title}: a proof is contradicted: {last} and {goal}")
        proofs = [f"{run.proved:.2g} s" if run.proved else "" for run in (own, peer)]
        cells = [case.title, behind(own.after(1), goal, sign, 0.1), behind(last, goal, sign, 0.01), behind(goal, None, sign, 0)]
        cells += ["**none**" if peer.proved and not own.proved else proofs[0], proofs[1], f"{own.megabytes:.0f}", f"{peer.megabytes:.0f}"]
        yield f"| {' | '.join(cells)} |"
        panels += [panel(case, {"cmodel": own, "CP-SAT": peer})] if own.trace and case.problem != "two_goals" else []
    if not LACKING:
        (ROOT / "docs/optima.svg").write_text(picture(panels), encoding="utf-8")
