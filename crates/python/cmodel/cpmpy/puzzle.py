"""A CPMpy model as a puzzle."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from cpmpy.expressions.core import Expression
from cpmpy.expressions.variables import NegBoolView, _NumVarImpl

from .. import puzzle
from ..errors import InputError
from .arguments import flattened
from .model import Translation
from .reports import Reasoning, Report
from .results import Solution, native_answer
from .terms import TRUE, constant
from .translator import variables_in
from .variables import Variable


class Puzzle(puzzle.Puzzle):
    """The questions of `cmodel.Puzzle`, asked and answered with CPMpy's variables and constraints.

    It is a snapshot: constraints that are added to the model later are not part of it.
    """

    def __init__(self, model: Any, show: Any = None) -> None:
        if not hasattr(model, "constraints") or not hasattr(model, "objective_"):
            raise TypeError(f"`from_cpmpy` takes a `cpmpy.Model`, not a {type(model).__name__}")
        self._constraints = flattened(model.constraints)
        self._objective = model.objective_
        self._minimize = bool(model.objective_is_min)
        self._show = None if show is None else flattened(show)
        if any(not isinstance(own, _NumVarImpl) or isinstance(own, NegBoolView) for own in self._show or []):
            raise TypeError("`show` takes variables, and lists and arrays of them")
        translation = self._translated()
        self._shown = self._shown_in(translation)
        self._native = translation.puzzle(translation.conditions(), translation.countable(self._shown))._native

    def __repr__(self) -> str:
        return f"<cmodel.Puzzle from CPMpy: {len(self._shown)} variables, {len(self._constraints)} constraints>"

    def _translated(self, independent_rules: bool = False) -> Translation:
        translation = Translation(independent_rules)
        for variable in self._show or []:
            translation.translator.translate(variable)
        translation.add(self._constraints)
        if self._objective is not None:
            translation.set_objective(self._objective, self._minimize)
        return translation

    def _shown_in(self, translation: Translation) -> list[Variable]:
        if self._show is None:
            return translation.user_variables()
        return [translation.variables[name] for name in dict.fromkeys(variable.name for variable in self._show)]

    @cached_property
    def _reasoning(self) -> Reasoning:
        translation = self._translated(independent_rules=True)
        return Reasoning(translation, self._shown_in(translation))

    def solve(self, *, start: Any = None, near: Any = None, **options: Any) -> Solution | None:  # type: ignore[override]
        """One solution: an optimal one, if there is an objective. `None` if there is none."""
        if near is None:
            native = super().solve(start=native_answer(start, self._shown), **options)
            return None if native is None else Solution(self._shown, native)
        # Changes are counted over all that is shown, so the auxiliary variables must be hidden.
        shown = self._reasoning.shown
        native = self._reasoning.puzzle.solve(start=native_answer(start, shown), near=native_answer(near, shown), **options)
        return None if native is None else Solution(shown, native)

    def solutions(self, **options: Any) -> Iterator[Solution]:  # type: ignore[override]
        """Every solution, once each, found as they are asked for."""
        return (Solution(self._shown, native) for native in super().solutions(**options))

    def sample(self, n: int = 1, **options: Any) -> list[Solution]:  # type: ignore[override]
        """Independent draws, in which each solution is as likely as any other."""
        return [Solution(self._shown, native) for native in super().sample(n, **options)]

    def count(self, by: Any = None, **options: Any) -> Any:
        """The exact number of solutions; with `by`, that for each value of a CPMpy expression, and under `None` where it is undefined."""
        if by is None:
            return super().count(**options)
        if isinstance(by, str):
            by = self._variable_named(by)
        if not isinstance(by, Expression):
            raise TypeError(f"`by` takes a CPMpy expression or a variable's name, not a {type(by).__name__}")
        translation = self._translated()
        shown = self._shown_in(translation)
        if strangers := {variable.name for variable in variables_in(by)} - {variable.name for variable in shown}:
            raise InputError(f"`by` mentions `{min(strangers)}`, which is not a shown variable of the model")
        value, defined = translation.translator.translate(by)
        undefined = value.low - 1
        key = value if defined is TRUE else translation.writer.choice(defined, value, constant(undefined))
        show = translation.countable(shown)
        if len(shown) < len(translation.variables):
            # cmodel counts only by what is shown, and the key may depend on a hidden variable that the shown ones determine.
            key = translation.writer.auxiliary(key)
            show.append(key.text)
        counts = translation.puzzle(translation.conditions(), show).count(key.text, **options)
        by_value = {(bool if by.is_bool() else int)(own): total for own, total in counts.items() if own != undefined}
        return by_value | {None: counts[undefined]} if undefined in counts else by_value

    def _variable_named(self, name: str) -> Any:
        for variable in self._shown:
            if variable.name == name:
                return next(iter(variable.objects.values()))
        raise InputError(f"no shown variable is named `{name}`; give `by` a CPMpy expression")

    def explain(self, *, repair: bool = False, **options: Any) -> Report:
        """Why there is no solution: the `conflict` is a list of the model's constraints; with `repair`, those to `give_up`."""
        return self._reasoning.report(self._reasoning.without_objective.explain(repair=repair, **options))

    def check(self, answer: Any = None, *, entries: Any = None, **options: Any) -> Report:
        """True if the answer, a mapping from variables or names to values, is a solution."""
        reasoning = self._reasoning
        values = native_answer(answer, reasoning.shown)
        if values is not None and (missing := [variable.name for variable in reasoning.shown if variable.key not in values]):
            raise InputError(f"the answer has no value for `{missing[0]}`; give part of an answer as `entries`")
        return reasoning.report(reasoning.puzzle.check(values, entries=native_answer(entries, reasoning.shown), **options))

    def hint(self, *, entries: Any = None, **options: Any) -> Report:
        """Whether the solution is unique, and the values that are `forced`; with `shares`, how often each value occurs."""
        reasoning = self._reasoning
        return reasoning.report(reasoning.puzzle.hint(entries=native_answer(entries, reasoning.shown), **options))

    def steps(self, *, entries: Any = None, **options: Any) -> Report:
        """The deductions that lead to what all solutions share."""
        reasoning = self._reasoning
        return reasoning.report(reasoning.puzzle.steps(entries=native_answer(entries, reasoning.shown), **options))

    def grade(self, **options: Any) -> Report:
        """How hard the puzzle is for a person."""
        return self._reasoning.report(self._reasoning.puzzle.grade(**options))
