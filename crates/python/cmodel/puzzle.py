"""A model, and the questions that can be put to it."""

from __future__ import annotations

import json
import os
import secrets
import warnings
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any, overload

from . import _native
from .errors import InputError, ModelWarning
from .options import Options, checked, fault
from .results import Report, Solution
from .values import from_json, integer, to_json

if TYPE_CHECKING:
    from typing_extensions import Unpack

    Path = str | os.PathLike[str]
    Data = Path | Iterable[Path] | Mapping[str, Path]
DIFFICULTIES = ("easy", "medium", "hard", "expert")


def read(path: Path) -> tuple[str, bytes]:
    with open(path, "rb") as file:
        return os.fspath(path), file.read()


def answer_file(answer: Any) -> tuple[str, bytes]:
    if isinstance(answer, os.PathLike) or isinstance(answer, str) and os.path.isfile(answer):
        return read(answer)
    return "<answer>", (answer if isinstance(answer, str) else to_json(answer)).encode()


def entries_file(entries: Any) -> tuple[str, bytes]:
    return ("", b"") if entries is None else answer_file(entries)


def load(path: Path, params: Mapping[str, Any] | None = None, data: Data = ()) -> Puzzle:
    """Reads a file of YAML or FlatZinc. The other arguments are those of `Puzzle`."""
    puzzle = Puzzle.__new__(Puzzle)
    puzzle._read(read(path), params, data)
    return puzzle


class Puzzle:
    """A model from YAML text, or from a dict with the same keys.

    `params` replace the model's own. They are values, so text is a member or a drawing, and never an expression.
    `data` is one or more files, or a dict from params to the files that replace them.
    """

    def __init__(self, model: str | Mapping[str, Any], params: Mapping[str, Any] | None = None, data: Data = ()) -> None:
        self._read(("<model>", (model if isinstance(model, str) else to_json(model)).encode()), params, data)

    def _read(self, file: tuple[str, bytes], params: Mapping[str, Any] | None, data: Data) -> None:
        files: list[tuple[tuple[str, bytes], str | None]]
        if isinstance(data, Mapping):
            files = [(read(path), param) for param, path in data.items()]
        else:
            files = [(read(path), None) for path in ([data] if isinstance(data, (str, os.PathLike)) else data)]
        self._native = _native.Puzzle(file, files, to_json(params) if params else None)
        self._name = file[0]
        for warning in self._native.warnings():
            warnings.warn(warning, ModelWarning, stacklevel=3)

    def __repr__(self) -> str:
        return f"<cmodel.Puzzle: a {json.loads(self._native.outline())['kind']} from {self._name}>"

    def _report(self, question: str | dict[str, Any], options: Options, argument: tuple[str, bytes] = ("", b"")) -> Report:
        facts, text = self._native.report(json.dumps(question), checked(options), argument)
        # The advice on a board has measures, which are floats.
        return Report(json.loads(facts) if question == "explain" else from_json(facts), text)

    def solve(
        self,
        *,
        start: Any = None,
        near: Any = None,
        change_cost: int | float | Decimal | None = None,
        seed: int | None = None,
        any: bool = False,
        **options: Unpack[Options],
    ) -> Solution | None:
        """One solution: an optimal one, or the cheapest plan. `None` if there is none.

        After a `timeout` it is the best so far, with `optimal` false; if there is none so far, `Timeout` is raised.
        It changes the fewest values of the earlier answer `near`; or with a `change_cost`, adds that for each to the first aim.
        """
        if near is None and change_cost is not None:
            raise InputError("`change_cost` goes with `near`; give the earlier answer too")
        native = self._native if near is None else self._native.near(answer_file(near), None if change_cost is None else to_json(change_cost))
        start_file = None if start is None else answer_file(start)
        found, (summary, conclusion), warning = native.search(checked(options, seed=seed, any=any), start_file, None)
        if warning:
            warnings.warn(warning, ModelWarning, stacklevel=2)
        return Solution(found[0], from_json(summary), conclusion) if found else None

    def solutions(self, **options: Unpack[Options]) -> Iterator[Solution]:
        """Every solution, once each, found as they are asked for."""
        summary: dict[str, Any] = {}
        return (Solution(native, summary) for native in iter(self._native.solutions(checked(options)).next, None))

    def sample(self, n: int = 1, *, seed: int | None = None, **options: Unpack[Options]) -> list[Solution]:
        """Independent draws, in which each solution is as likely as any other. There are none if it has none."""
        checked({}, n=n, seed=seed)
        draws = (n, int.from_bytes(os.urandom(8), "big") if seed is None else seed)
        return [Solution(native, {}) for native in self._native.search(checked(options), None, draws)[0]]

    @overload
    def count(self, by: None = None, **options: Unpack[Options]) -> int: ...
    @overload
    def count(self, by: str, **options: Unpack[Options]) -> dict[Any, int]: ...
    def count(self, by: str | None = None, **options: Unpack[Options]) -> int | dict[Any, int]:
        """The exact number of solutions; with `by`, that for each value of an expression."""
        if by is None:
            return integer(self._native.report(json.dumps("count"), checked(options), ("", b""))[0])
        return {row["value"]: integer(row["count"]) for row in self._report("count_by", options, (by, b""))["counts"]}

    def estimate(self, *, seed: int = 0, **options: Unpack[Options]) -> Report:
        """About how many solutions there are: `estimate`, `low` and `high` as text, and the `count` if that came first."""
        if wanted := fault("seed", seed):
            raise InputError(f"`seed` is {seed!r}; write {wanted}")
        return self._report({"estimate": {"seed": seed}}, options)

    def hint(self, *, one: bool = False, shares: bool = False, entries: Any = None, **options: Unpack[Options]) -> Report:
        """Whether the solution is unique, and what all solutions share; with `one`, the easiest value and its `steps`."""
        if shares and entries is not None:
            raise InputError("`shares` takes no `entries`; leave one of them out")
        return self._report("shares" if shares else "one_hint" if one else "hint", options, entries_file(entries))

    def steps(self, *, entries: Any = None, **options: Unpack[Options]) -> Report:
        """The deductions from the clues and the player's `entries` to what all solutions share."""
        return self._report("steps", options, entries_file(entries))

    def grade(self, **options: Unpack[Options]) -> Report:
        """How hard the puzzle is for a person: its `difficulty` and its `score`."""
        return self._report("grade", options)

    def generate(self, *, seed: int | None = None, difficulty: str | None = None, symmetric: bool = False, **options: Unpack[Options]) -> Report:
        """A new puzzle with one solution. The report's `file` is its text, which `Puzzle` reads."""
        if difficulty not in (None, *DIFFICULTIES):
            raise InputError(f"`difficulty` is {difficulty!r}; write one of {', '.join(DIFFICULTIES)}")
        if wanted := fault("seed", seed or 0):
            raise InputError(f"`seed` is {seed!r}; write {wanted}")
        request = {"symmetric": bool(symmetric), "difficulty": difficulty, "seed": secrets.randbits(64) if seed is None else seed}
        return self._report({"generate": request}, options)

    def explain(self, *, repair: bool = False, **options: Unpack[Options]) -> Report:
        """Why there is no solution; with `repair`, the fewest rules to give up."""
        return self._report("repair" if repair else "explain", options)

    def check(self, answer: Any = None, *, entries: Any = None, **options: Unpack[Options]) -> Report:
        """True if the answer keeps every rule: a mapping, the text of one, or a file.

        The report has a valid answer's `objective`, `penalty` or `cost` under that key, and says what a wrong one breaks.
        With `entries` in its place, it is true if those are part of a solution, and `wrong` has the fewest to take back.
        """
        if entries is not None and answer is not None:
            raise InputError("`check` takes an answer or `entries`; leave one of them out")
        if entries is not None:
            return self._report("check_entries", options, entries_file(entries))
        return self._report("validate", options) if answer is None else self._report("check", options, answer_file(answer))
