"""Lets CPMpy find the solver by its name."""

from typing import Any

from cpmpy.solvers.utils import SolverLookup

from .solver import Solver


def register() -> None:
    """CPMpy has no hook for other packages, so its list of solvers is wrapped. cmodel comes last, and the default stays."""
    others = SolverLookup.base_solvers

    def base_solvers(cls: type) -> list[tuple[str, Any]]:
        return [*(entry for entry in others() if entry[0] != "cmodel"), ("cmodel", Solver)]

    SolverLookup.base_solvers = classmethod(base_solvers)
