"""A constraint modeler: a checked solution, every solution, or their exact number.

>>> Puzzle({"variables": {"x": "1..3", "y": "1..3"}, "constraints": ["x < y"]}).count()
3
"""

from .errors import Error, InputError, ModelWarning, Timeout, Unknown
from .puzzle import Puzzle, load
from .results import Report, Solution

__all__ = ["Error", "InputError", "ModelWarning", "Puzzle", "Report", "Solution", "Timeout", "Unknown", "load"]
