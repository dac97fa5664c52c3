"""Solutions and reports: mappings that print as the command prints them."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from . import _native


class Report(Mapping[str, Any]):
    """The command's JSON, which prints as its text."""

    def __init__(self, facts: dict[str, Any], text: str) -> None:
        self._facts, self._text = facts, text

    def __getitem__(self, key: str) -> Any:
        return self._facts[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._facts)

    def __len__(self) -> int:
        return len(self._facts)

    def __bool__(self) -> bool:
        """That of `check` is true only for a valid answer."""
        return bool(self._facts.get("valid", True))

    def __repr__(self) -> str:
        return self._text.rstrip()


class Solution(Report):
    """The shown values by name; for a plan, its `states`, `actions` and `cost`. It has passed the checker."""

    def __init__(self, native: _native.Solution, summary: Mapping[str, Any], conclusion: str = "") -> None:
        self._native, self._summary, self._conclusion = native, summary, conclusion

    @cached_property
    def _facts(self) -> dict[str, Any]:  # type: ignore[override]
        return dict(json.loads(self._native.json()))

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return (self._native.text() + self._conclusion).rstrip()

    @property
    def objective(self) -> int | list[int] | None:
        """A list for ranked objectives."""
        values = self._native.scores()[1]
        return self._summary.get("objective", values if len(values) > 1 else next(iter(values), None))  # type: ignore[no-any-return]

    @property
    def bound(self) -> int | list[int] | None:
        """No solution is better. For an optimal one, it is the objective."""
        return self.objective if self.optimal else self._summary.get("bound")

    @property
    def optimal(self) -> bool:
        """False if the time ran out before it was proved that none is better."""
        return self._summary.get("status") != "unknown"

    @property
    def confirmed_by(self) -> str | None:
        """The back end whose second opinion agrees that none is better."""
        return self._summary.get("confirmed_by")

    @property
    def penalty(self) -> int | None:
        return self._native.scores()[0]

    @property
    def broken(self) -> list[dict[str, Any]] | None:
        """The wishes that the solution from `solve` breaks, each with its `name` and `cost`."""
        return self._summary.get("broken")

    def to_csv(self) -> str:
        return self._native.csv()

    def to_svg(self) -> str:
        return self._native.svg()

    def _repr_svg_(self) -> str:
        return self.to_svg()
