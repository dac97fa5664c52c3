"""A CPMpy model in translation, from which cmodel's puzzles are made."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.globalfunctions import FloatSum

from ..puzzle import Puzzle
from .arguments import flattened
from .terms import TRUE, Term
from .translator import Translator
from .variables import Variable


class Objective(NamedTuple):
    value: Term
    # As in CPMpy, an assignment that leaves the objective undefined is no solution.
    defined: Term
    minimize: bool


class Translation:
    """With `independent_rules`, rules share no auxiliary variable, so each keeps its meaning when others are left out."""

    def __init__(self, independent_rules: bool = False) -> None:
        self.translator = Translator()
        self.writer = self.translator.writer
        self.variables = self.translator.variables
        self.rules: list[Term] = []
        # For each rule, the CPMpy expression that it comes from.
        self.sources: list[Any] = []
        self.objective: Objective | None = None
        self._independent_rules = independent_rules

    def add(self, constraints: Any) -> None:
        for constraint in flattened(constraints):
            self.add_rule(constraint, self.translator.condition(constraint))

    def add_rule(self, source: Any, condition: Term = TRUE) -> None:
        """The rule also holds the definitions of the auxiliary variables that were made since the last rule."""
        definitions = self.writer.definitions
        if definitions:
            condition = self.all_of([condition, *definitions])
            definitions.clear()
            if self._independent_rules:
                self.translator.forget()
        self.rules.append(condition)
        self.sources.append(source)

    def all_of(self, conditions: Iterable[Term]) -> Term:
        """One rule from several. Unlike `Writer.conjunction`, it never makes an auxiliary variable."""
        return Term(" and ".join(map(self.writer.operand, conditions)) or "true", 0, 1, True)

    def set_objective(self, expression: Any, minimize: bool) -> None:
        if isinstance(expression, FloatSum):
            raise NotSupportedError("cmodel can't take a FloatSum; scale its coefficients to whole numbers")
        value, defined = self.translator.translate(expression)
        self.objective = Objective(value, defined, minimize)
        # The definitions stay when the objective is replaced, since later rules may share their variables.
        self.add_rule(expression)

    def user_variables(self) -> list[Variable]:
        return [variable for variable in self.variables.in_order() if variable.is_users]

    def conditions(self) -> list[Term]:
        """All that a solution must meet."""
        conditions = self.rules + self.writer.definitions
        return [*conditions, self.objective.defined] if self.objective else conditions

    def countable(self, shown: Sequence[Variable]) -> list[str]:
        """The names to show so that solutions differ just where these variables do.

        Hidden variables make a count slower. So auxiliary ones are shown too if the shown ones determine them.
        """
        keys = [variable.key for variable in shown]
        return [*keys, *self.writer.auxiliaries] if len(shown) == len(self.variables) else keys

    def puzzle(self, conditions: Sequence[Term] | Mapping[str, Term], show: Sequence[str], optimize: bool = True) -> Puzzle:
        variables = {variable.key: variable.domain for variable in self.variables.in_order()} | self.writer.auxiliaries
        model: dict[str, Any] = {"variables": variables, "define": {name: text for text, name in self.writer.defines.items()}}
        if isinstance(conditions, Mapping):
            model["constraints"] = {name: condition.text for name, condition in conditions.items()}
        else:
            model["constraints"] = [condition.text for condition in conditions if condition is not TRUE]
        if len(show) < len(variables):
            model["show"] = show
        if self.objective and optimize:
            model["minimize" if self.objective.minimize else "maximize"] = self.objective.value.text
        return Puzzle(json.dumps(model, separators=(",\n", ": ")))
