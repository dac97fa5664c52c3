"""CPMpy's variables, under names that cmodel can read."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from .terms import Term, domain, fixed

# CPMpy names the cells of an array `x[0,1]`, and variables without a name `IV7` or `BV7`.
NUMBERED = re.compile(r"(.*)\[(\d+(?:,\d+)*)\]|([IB]V)(\d+)", re.DOTALL | re.ASCII)


@dataclass(slots=True)
class Variable:
    name: str
    # Its name in cmodel's model.
    key: str
    term: Term
    # CPMpy takes all objects with one name as one variable. These are by `id`.
    objects: dict[int, Any]
    # False if only a decomposition mentions it.
    is_users: bool = False

    @property
    def domain(self) -> str:
        return domain(self.term.low, self.term.high, self.term.is_boolean)

    def decoded(self, value: int | None) -> int | None:
        return bool(value) if self.term.is_boolean and value is not None else value

    def encoded(self, value: int) -> int:
        return bool(value) if self.domain == "bool" and value in (0, 1) else value

    def assign(self, value: int | None) -> None:
        for own in self.objects.values():
            own._value = value


class Variables(Mapping[str, Variable]):
    """The variables of a model, by their names in CPMpy."""

    def __init__(self) -> None:
        self._by_name: dict[str, Variable] = {}
        self._ordered: list[Variable] = []

    def __getitem__(self, name: str) -> Variable:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def declare(self, source: Any) -> Variable:
        name = str(source.name)
        low = int(source.lb)
        high = int(source.ub)
        is_boolean = source.is_bool()
        variable = self._by_name.get(name)
        if variable is None:
            key = f"v{len(self._by_name)}"
            term = Term(key, low, high, is_boolean) if low < high else fixed(low, is_boolean)
            variable = self._by_name[name] = Variable(name, key, term, {})
        elif (variable.term.low, variable.term.high, variable.term.is_boolean) != (low, high, is_boolean):
            raise ValueError(f"two variables with different domains are named `{name}`, and CPMpy takes them as one; rename one of them")
        variable.objects[id(source)] = source
        return variable

    def in_order(self) -> list[Variable]:
        """With each array's cells together and row by row, which is often a good order for counting."""
        if len(self._ordered) < len(self._by_name):
            arrays: dict[str, list[tuple[list[int], Variable]]] = {}
            for variable in self._by_name.values():
                stem, indices = split_name(variable.name)
                arrays.setdefault(stem, []).append((indices, variable))
            self._ordered = [variable for cells in arrays.values() for _, variable in sorted(cells, key=itemgetter(0))]
        return self._ordered


def split_name(name: str) -> tuple[str, list[int]]:
    """`x[0,1]` is the stem `x` with the indices 0 and 1."""
    match = NUMBERED.fullmatch(name)
    if match is None:
        return name, []
    if match[3]:
        return match[3], [int(match[4])]
    return match[1], list(map(int, match[2].split(",")))
