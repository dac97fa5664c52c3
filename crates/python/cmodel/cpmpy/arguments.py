"""The arguments of CPMpy's expressions: constants, expressions, and nested lists and arrays of them."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy
from cpmpy.exceptions import NotSupportedError

from .terms import Partial, Term, Writer

LISTS = (list, tuple, numpy.ndarray)


class Reader(Protocol):
    """Gives the terms of arguments that have been translated."""

    def term(self, argument: Any) -> Term: ...
    def terms(self, arguments: Any) -> list[Term]: ...


# Translates one kind of CPMpy expression.
Rule = Callable[[Writer, Reader, Any], Term | Partial]


def flattened(nested: Any) -> list[Any]:
    if not isinstance(nested, LISTS):
        return [nested]
    leaves = []
    for item in nested.flat if isinstance(nested, numpy.ndarray) else nested:
        if isinstance(item, LISTS):
            leaves.extend(flattened(item))
        else:
            leaves.append(item)
    return leaves


def mapped(function: Callable[[Any], Any], nested: Any) -> Any:
    """Nested lists in the same shape, with the function's result for each leaf."""
    if isinstance(nested, numpy.ndarray):
        return mapped(function, nested.tolist())
    if isinstance(nested, LISTS):
        return [mapped(function, item) for item in nested]
    return function(nested)


def whole(value: Any) -> int:
    if isinstance(value, (int, numpy.integer, numpy.bool_)):
        return int(value)
    if isinstance(value, (float, numpy.floating)) and float(value).is_integer():
        return int(value)
    raise NotSupportedError(f"cmodel takes only integers and Booleans, not {value!r}; scale fractions to whole numbers")
