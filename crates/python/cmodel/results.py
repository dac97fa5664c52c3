"""Solutions and reports: mappings that print as the command prints them."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from typing import Any

from . import _native
from .values import amount, from_json


def typed(score: Any) -> Any:
    """JSON has a date or a time as text."""
    return amount(score) if isinstance(score, str) else score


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
        return dict(from_json(self._native.json()))

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return (self._native.text() + self._conclusion).rstrip()

    @property
    def objective(self) -> Any:
        """A list for ranked objectives."""
        values = [amount(text) for text in self._native.scores()[1]]
        is_ranked = len(values) > 1 or isinstance(self._summary.get("objective"), list)
        return values if is_ranked else next(iter(values), None)

    @property
    def bound(self) -> Any:
        """No solution is better. For an optimal one, it is the objective."""
        bound = self.objective if self.optimal else self._summary.get("bound")
        return [typed(own) for own in bound] if isinstance(bound, list) else typed(bound)

    @property
    def optimal(self) -> bool:
        """False if the time ran out before it was proved that none is better."""
        return self._summary.get("status") != "unknown"

    @property
    def confirmed_by(self) -> str | None:
        """The back end whose second opinion agrees that none is better."""
        return self._summary.get("confirmed_by")

    @property
    def penalty(self) -> int | Decimal | None:
        penalty: int | Decimal | None = typed(self._native.scores()[0])
        return penalty

    @property
    def costs(self) -> dict[str, int | Decimal] | None:
        """The penalty of the solution from `solve`, by the names of the wishes."""
        return self._summary.get("costs")

    @property
    def changes(self) -> list[dict[str, Any]] | None:
        """After `solve(near=...)`: each `cell` that differs, with its value `from` the earlier answer `to` this one."""
        return self._summary.get("changes")

    @cached_property
    def reports(self) -> dict[str, Any]:
        """The model's reports by name, each as a frame of pandas."""
        import pandas

        return {name: pandas.DataFrame(rows[1:], columns=rows[0]) for name, rows in from_json(self._native.reports())}

    @property
    def broken(self) -> list[dict[str, Any]] | None:
        """The wishes that the solution from `solve` breaks, each with its `name` and `cost`."""
        return self._summary.get("broken")

    def to_csv(self) -> str:
        return self._native.csv()

    def to_xlsx(self) -> bytes:
        """A workbook, as `--format xlsx` writes it."""
        return self._native.xlsx()

    def to_svg(self) -> str:
        return self._native.svg()

    def _repr_svg_(self) -> str:
        return self.to_svg()
