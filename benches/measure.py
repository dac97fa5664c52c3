"""Runs whole processes, and reads their answers."""

import json
import os
import re
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "benches/peers"
CMODEL = ROOT / "target/release/cmodel"
SCRATCH = tempfile.TemporaryDirectory()

Data = dict[str, Any]

# The environment variables that name folders outside the project. docs/benchmarks.md says what each must hold.
OUTSIDE_MODELS = "CMODEL_BENCH_MODELS"
OUTSIDE_PEERS = "CMODEL_BENCH_PEERS"
OUTSIDE_PLANNING = "CMODEL_BENCH_PLANNING"
OUTSIDE_MINIZINC = "CMODEL_BENCH_MINIZINC"
# What the running suite has asked for and not found.
LACKING: list[str] = []


def outside(variable: str, name: str = "") -> Path | None:
    """A file or folder in the folder that a variable names. If it is not there, that is noted in `LACKING`."""
    folder = os.environ.get(variable)
    if not folder:
        LACKING.append(f"{variable} is not set" + (f"; it must name a folder that holds {name}" if name else ""))
        return None
    path = Path(folder, name).resolve()
    if not path.exists():
        LACKING.append(f"{path} does not exist; its folder is named by {variable}")
        return None
    return path


@dataclass
class Result:
    seconds: float
    megabytes: float
    # None if the process was stopped at its limit.
    answer: int | None

    def __str__(self) -> str:
        shown = f"{self.seconds * 1000:.3g} ms" if self.seconds < 0.9995 else f"{self.seconds:.3g} s"
        return shown if self.answer is not None else f"> {self.seconds:.0f} s"


def scratch(name: str, text: str = "") -> Path:
    path = Path(SCRATCH.name, name)
    path.write_text(text, encoding="utf-8")
    return path


def once(commands: list[list[object]], read: Callable[[Path], int], limit: float) -> Result:
    output, errors, usage, seconds, kilobytes = scratch("output"), scratch("errors"), scratch("usage"), 0.0, 0
    for command in commands:
        # A child of Python starts out with Python's peak memory; a child of `time` does not.
        timed = ["time", "--quiet", "--format=%M", f"--output={usage}", *map(str, command)]
        with output.open("w") as stdout, errors.open("w") as stderr:
            started = time.perf_counter()
            process = subprocess.Popen(timed, stdout=stdout, stderr=stderr, cwd=ROOT, start_new_session=True)
            timer = threading.Timer(limit, os.killpg, [process.pid, signal.SIGKILL])
            timer.start()
            status = process.wait()
            seconds += time.perf_counter() - started
            timer.cancel()
        if status == -signal.SIGKILL:
            return Result(limit, 0, None)
        kilobytes = max(kilobytes, int(usage.read_text()))
    try:
        return Result(seconds, kilobytes / 1000, read(output))
    except (ValueError, IndexError, KeyError):
        sys.exit(f"no answer from {shlex.join(timed[4:])}:\n{output.read_text()[-500:]}{errors.read_text()[-2000:]}")


def measure(commands: list[list[object]], read: Callable[[Path], int], limit: float = 10) -> Result:
    """The median of as many runs as fit in two seconds, and of nine at most."""
    runs = [once(commands, read, limit)]
    while len(runs) < 9 and sum(run.seconds for run in runs) < 2:
        runs.append(once(commands, read, limit))
    return Result(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs), runs[0].answer)


def number(output: Path) -> int:
    return int(output.read_text().split()[-1])


def lines(output: Path, start: bytes = b"") -> int:
    with output.open("rb") as file:
        return sum(line.startswith(start) for line in file)


def cmodel(*arguments: object, read: Callable[[Path], int] = number, jobs: int = 1, limit: float = 10) -> Result:
    return measure([[CMODEL, *arguments, "--jobs", jobs]], read, limit)


def solve(file: object, wanted: str, *flags: object, data: Data | None = None, jobs: int = 1) -> Result:
    """`wanted` is all, one or best. The answer is the number of solutions printed, or the optimum."""
    given = ["--data", scratch("data.json", json.dumps(data))] if data else []
    if wanted == "best":
        return cmodel("solve", file, *given, *flags, "--format=json", read=lambda out: int(json.loads(out.read_text())["objective"]))
    return cmodel("solve", file, *given, *flags, "--format=jsonl", *["--all"] * (wanted == "all"), read=lines, jobs=jobs)


def flatten(problem: str, data: Data) -> list[object]:
    model = PEERS / f"minizinc/{problem}.mzn"
    # MiniZinc refuses an empty JSON object.
    given = [scratch("data.json", json.dumps(data))] if data else []
    return ["minizinc", "-c", "--solver", "gecode", "-O-", model, *given, "-o", scratch("flat.fzn")]


def gecode(problem: str, data: Data, wanted: str, limit: float = 10) -> Result:
    """The solver is run directly, which spares it MiniZinc's handling of the output."""

    def read(output: Path) -> int:
        if wanted == "best":
            return int(re.findall(r"goal = (\d+)", output.read_text())[-1])
        return lines(output, b"----------") or int("0" if "UNSATISFIABLE" in output.read_text() else "no verdict")

    return measure([flatten(problem, data), ["fzn-gecode", *["-a"] * (wanted == "all"), scratch("flat.fzn")]], read, limit)


def clingo(problem: str, data: Data, wanted: str, limit: float = 10) -> Result:
    def facts(name: str, value: Any, *path: int) -> str:
        if isinstance(value, list):
            return "".join(facts(name, item, *path, at) for at, item in enumerate(value, 1))
        return f"{name}{(*path, value)}.\n" if path else f"#const {name} = {value}.\n"

    def read(output: Path) -> int:
        label = "Optimization" if wanted == "best" else "Models"
        return int(re.findall(rf"{label} +: -?(\d+)", output.read_text())[-1])

    given = scratch("data.lp", "".join(facts(name, value) for name, value in data.items()))
    command = [sys.executable, "-m", "clingo", PEERS / f"clingo/{problem}.lp", given, "-q", 1 if wanted == "one" else 0]
    return measure([command], read, limit)


def python(script: str, name: str, data: Data, *more: object, limit: float = 10) -> Result:
    return measure([[sys.executable, PEERS / script, name, scratch("data.json", json.dumps(data)), *more]], number, limit)


def agree(title: str, *results: Result) -> None:
    answers = {result.answer for result in results} - {None}
    if len(answers) > 1:
        sys.exit(f"{title}: the answers differ: {[result.answer for result in results]}")
