"""cmodel as a solver for CPMpy. Importing this package also registers it under the name "cmodel"."""

from importlib.util import find_spec

if find_spec("cpmpy") is None:
    raise ModuleNotFoundError('this part of cmodel needs CPMpy; install it with `pip install "cpmpy>=1.1,<2"`', name="cpmpy")

from .puzzle import Puzzle
from .registration import register
from .results import Solution
from .solver import Solver

__all__ = ["Puzzle", "Solution", "Solver"]

register()
