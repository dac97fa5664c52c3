"""Solutions in the terms of the user's CPMpy model."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy
from cpmpy.exceptions import IncompleteFunctionError
from cpmpy.expressions.core import Expression
from cpmpy.expressions.utils import argval
from cpmpy.expressions.variables import NegBoolView, _NumVarImpl

from .. import results
from ..errors import InputError
from .arguments import LISTS, flattened, mapped, whole
from .translator import variables_in
from .variables import Variable, split_name


def array_names(names: Iterable[str], stem: str) -> Any:
    """The names of an array's cells as nested lists, with `None` for a cell that is not among the names."""
    cells = {tuple(split_name(name)[1]): name for name in names if name.endswith("]") and split_name(name)[0] == stem}
    if len({len(indices) for indices in cells}) != 1 or () in cells:
        raise KeyError(stem)
    grid = numpy.full([max(axis) + 1 for axis in zip(*cells)], None)
    for indices, name in cells.items():
        grid[indices] = name
    return grid.tolist()


class Values(results.Report):
    """Something for each variable, by its name. A variable, an array, or an array's name serves as a key too."""

    def __init__(self, by_name: dict[str, Any]) -> None:
        super().__init__(by_name, "")

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return self._facts[key] if key in self._facts else mapped(self._facts.get, array_names(self._facts, key))
        if isinstance(key, LISTS):
            # As with `value()`, a cell that the model does not mention is `None`.
            return mapped(self.get, key)
        return self._of_expression(key)

    def _of_expression(self, key: Any) -> Any:
        if isinstance(key, _NumVarImpl):
            return self._facts[key.name]
        raise KeyError(key)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return "\n".join(f"{name} = {value}" for name, value in self._facts.items())


class Solution(Values):
    """The values of the variables. Any expression over them serves as a key too, and is `None` where it is undefined."""

    def __init__(self, variables: Sequence[Variable], native: Mapping[str, Any]) -> None:
        super().__init__({variable.name: variable.decoded(native[variable.key]) for variable in variables})
        self._variables = variables
        self._native = native

    def _of_expression(self, key: Any) -> Any:
        if isinstance(key, (int, numpy.integer, numpy.bool_)):
            return argval(key)
        if isinstance(key, NegBoolView):
            return not self[~key]
        if isinstance(key, _NumVarImpl) or not isinstance(key, Expression):
            return super()._of_expression(key)
        # Only CPMpy can evaluate its expression, and it reads the values from the variables.
        objects = variables_in(key)
        earlier = [own._value for own in objects]
        try:
            for own in objects:
                own._value = self._facts[own.name]
            return argval(key)
        except IncompleteFunctionError:
            return None
        finally:
            for own, value in zip(objects, earlier):
                own._value = value

    def assign(self) -> None:
        """Gives CPMpy's variables these values, so that `value()` reads them."""
        for variable in self._variables:
            variable.assign(self._facts[variable.name])

    @property
    def objective(self) -> int | None:
        value = getattr(self._native, "objective", None)
        return None if value is None else int(value)

    @property
    def bound(self) -> int | None:
        """No solution is better. For an optimal one, it is the objective."""
        value = getattr(self._native, "bound", None)
        return None if value is None else int(value)

    @property
    def optimal(self) -> bool:
        """False if the time ran out before it was proved that none is better."""
        return bool(getattr(self._native, "optimal", True))


def native_answer(values: Mapping[Any, Any] | None, variables: Sequence[Variable]) -> dict[str, int] | None:
    """The user's values, by variable, name or array name, under cmodel's names. `None` stands for any value."""
    if values is None:
        return None
    by_name = {variable.name: variable for variable in variables}
    answer = {}
    for key, given in values.items():
        name = key if isinstance(key, str) else key.name
        try:
            names = [name] if name in by_name else flattened(array_names(by_name, name))
        except KeyError:
            raise InputError(f"no shown variable or array is named `{name}`") from None
        cells = flattened(given)
        if len(cells) != len(names):
            raise InputError(f"`{name}` takes {len(names)} value(s), not {len(cells)}")
        for own, value in zip(names, cells):
            if own is not None and value is not None:
                answer[by_name[own].key] = by_name[own].encoded(whole(value))
    return answer
