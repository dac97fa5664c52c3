"""Explanations, hints and checks, in the terms of the user's CPMpy model."""

import json
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from .. import results
from ..puzzle import Puzzle
from ..values import integer
from .model import Translation
from .results import Solution, Values
from .variables import Variable

# In cmodel's text: a rule that is listed with its place and its code, the name of a rule, or that of a variable.
GENERATED = re.compile(r"<model>:\d+:\d+ +(c\d+)\b.*|\b(c\d+)\b|\b(v\d+)\b")


class Report(results.Report):
    """Its text is made only when it is asked for, since printing a CPMpy constraint can take long."""

    def __init__(self, facts: dict[str, Any], describe: Callable[[], str]) -> None:
        super().__init__(facts, "")
        self._describe = describe

    def __repr__(self) -> str:
        return self._describe()


class Reasoning:
    """The model with one named rule for each constraint, and with no auxiliary variable shown."""

    def __init__(self, translation: Translation, shown: list[Variable]) -> None:
        rules = list(translation.rules)
        if translation.objective is not None:
            rules[-1] = translation.all_of([rules[-1], translation.objective.defined])
        self.shown = shown
        self._translation = translation
        self._rules = {f"c{number}": rule for number, rule in enumerate(rules)}
        self._sources = dict(zip(self._rules, translation.sources))
        self._names = {variable.key: variable.name for variable in translation.variables.values()}

    @cached_property
    def puzzle(self) -> Puzzle:
        return self._translation.puzzle(self._rules, [variable.key for variable in self.shown])

    @cached_property
    def without_objective(self) -> Puzzle:
        return self._translation.puzzle(self._rules, [variable.key for variable in self.shown], optimize=False)

    def report(self, native: results.Report) -> Report:
        """The report with the user's constraints and variables in place of the generated names."""
        return Report({key: self._fact(key, fact) for key, fact in native.items()}, lambda: self._text(repr(native)))

    def _text(self, text: str) -> str:
        def original(match: re.Match[str]) -> str:
            if match[3]:
                return self._names[match[3]]
            return str(self._sources[match[1] or match[2]])

        return GENERATED.sub(original, text)

    def _fact(self, key: str, fact: Any) -> Any:
        if isinstance(fact, str):
            return self._text(fact)
        if isinstance(fact, list):
            return [self._fact(key, item) for item in fact]
        if not isinstance(fact, Mapping):
            return fact
        if "rule" in fact:
            return self._sources[fact["rule"]]
        if key == "solutions":
            return Solution(self.shown, fact)
        if key == "forced":
            return Values({variable.name: variable.decoded(fact[variable.key]) for variable in self.shown})
        if key == "shares":
            return Values({variable.name: shares(variable, fact[variable.key]) for variable in self.shown})
        return {inner: self._fact(inner, item) for inner, item in fact.items()}


def shares(variable: Variable, counts: Mapping[str, str]) -> dict[int | None, int]:
    return {variable.decoded(json.loads(value)): integer(count) for value, count in counts.items()}
