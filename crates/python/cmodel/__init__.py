"""A constraint modeler: a checked solution, every solution, or their exact number.

>>> Puzzle({"variables": {"x": "1..3", "y": "1..3"}, "constraints": ["x < y"]}).count()
3
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from .errors import Error, InputError, ModelWarning, Timeout, Unknown
from .puzzle import Puzzle, load
from .results import Report, Solution

if TYPE_CHECKING:
    from . import cpmpy as cpmpy

__all__ = ["Error", "InputError", "ModelWarning", "Puzzle", "Report", "Solution", "Timeout", "Unknown", "from_cpmpy", "load"]


def from_cpmpy(model: Any, show: Any = None) -> cpmpy.Puzzle:
    """A puzzle from a CPMpy model. Solutions are told apart by the variables in `show`, by default all that it mentions."""
    from .cpmpy import Puzzle

    return Puzzle(model, show)


def __getattr__(name: str) -> Any:
    """CPMpy is optional and slow to import, so `cmodel.cpmpy` is loaded at its first use."""
    if name == "cpmpy":
        return importlib.import_module(".cpmpy", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
