"""cmodel as a solver for CPMpy. Importing this package also registers it under the name "cmodel"."""

try:
    from .puzzle import Puzzle
    from .registration import register
    from .results import Solution
    from .solver import Solver
except ImportError as missing:
    # An older CPMpy lacks some of what is imported, and NumPy comes with CPMpy.
    raise ImportError('this part of cmodel needs CPMpy 1.1 or later; install it with `pip install "cpmpy>=1.1,<2"`') from missing

__all__ = ["Puzzle", "Solution", "Solver"]

register()
