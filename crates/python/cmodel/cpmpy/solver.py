"""cmodel as a solver of CPMpy."""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterable, Sequence
from importlib import metadata
from typing import Any, NamedTuple

from cpmpy.expressions.variables import NegBoolView
from cpmpy.solvers.solver_interface import ExitStatus, SolverInterface, SolverStatus

from ..errors import ModelWarning, Timeout
from ..puzzle import Puzzle
from ..results import Solution
from .arguments import flattened, whole
from .model import Translation
from .terms import Term
from .variables import Variable

# CPMpy's names of the globals that are translated without its decomposition, wherever they stand.
WHOLE_GLOBALS = frozenset(
    """abs alldifferent alldifferent_except_0 alldifferent_except_n allequal allequal_except_n among circuit count cumulative
    cumulative_optional decreasing div element gcc increasing indomain inverse ite lex_chain_less lex_chain_lesseq lex_less lex_lesseq
    max mdd min mod mul nd_element negative_table no_overlap no_overlap_optional nvalue nvalue_except pow regular short_table
    strictly_decreasing strictly_increasing table xor""".split()
)


class Clock:
    """One time limit for several calls."""

    def __init__(self, limit: float | None) -> None:
        if limit is not None and limit <= 0:
            raise ValueError("`time_limit` must be positive")
        self.limit = None if limit is None or limit >= 1e15 else float(limit)
        self._started = time.perf_counter()

    def elapsed(self) -> float:
        return time.perf_counter() - self._started

    def left(self) -> float | None:
        return None if self.limit is None else max(0.0, self.limit - self.elapsed())


class Query(NamedTuple):
    """What one call of `solve` or `solveAll` asks."""

    conditions: list[Term]
    # Each of the user's assumptions with its term.
    assumptions: list[tuple[Any, Term]]
    variables: list[Variable]
    options: dict[str, Any]
    seed: int | None
    clock: Clock

    def all_conditions(self) -> list[Term]:
        return self.conditions + [term for _, term in self.assumptions]


class Solver(SolverInterface):  # type: ignore[misc, unused-ignore]
    """A solver for a CPMpy model. The keywords are cmodel's options, such as `backend` and `jobs`; each call can override them.

    `subsolver` is CPMpy's word for the back end, as in `model.solve(solver="cmodel:cadical")`.
    """

    supported_global_constraints = WHOLE_GLOBALS
    supported_reified_global_constraints = WHOLE_GLOBALS

    @staticmethod
    def supported() -> bool:
        return True

    @classmethod
    def version(cls) -> str | None:
        try:
            return metadata.version("cmodel")
        except metadata.PackageNotFoundError:
            return None

    def __init__(self, cpm_model: Any = None, subsolver: str | None = None, **options: Any) -> None:
        self._options = options if subsolver is None else {"backend": subsolver, **options}
        self._translation = Translation()
        self._hints: dict[str, int] = {}
        self._refuted: Query | None = None
        super().__init__(name="cmodel", cpm_model=cpm_model)

    @property
    def user_vars(self) -> set[Any]:
        """CPMpy's tools read this set, and add to it the variables that they want values for."""
        self._user_vars.update(own for variable in self._translation.user_variables() for own in variable.objects.values())
        return self._user_vars

    @user_vars.setter
    def user_vars(self, variables: set[Any]) -> None:
        self._user_vars = variables

    @property
    def native_model(self) -> Puzzle:
        """The model so far as a `cmodel.Puzzle`, in which `solver_var` gives each variable's name."""
        translation = self._translation
        return translation.puzzle(translation.conditions(), translation.countable(translation.user_variables()))

    def solver_var(self, cpm_var: Any) -> Any:
        term = self._translation.translator.translate(cpm_var).value
        return term.low if term.low == term.high else term.text

    def transform(self, cpm_expr: Any) -> list[Any]:
        """Nested expressions and globals are translated as they are, so only lists are flattened."""
        return flattened(cpm_expr)

    def add(self, cpm_expr: Any) -> Solver:
        self._translation.add(cpm_expr)
        return self

    def objective(self, expr: Any, minimize: bool) -> None:
        self._translation.set_objective(expr, minimize)

    def has_objective(self) -> bool:
        return self._translation.objective is not None

    def solution_hint(self, cpm_vars: Any, vals: Any) -> None:
        """`solve` starts from these values. They replace the earlier hint, and never rule out a solution."""
        self._hints = {}
        for variable, value in zip(flattened(cpm_vars), flattened(vals), strict=True):
            if isinstance(variable, NegBoolView):
                self._hints[(~variable).name] = 1 - whole(value)
            else:
                self._hints[variable.name] = whole(value)

    def solve(self, time_limit: float | None = None, assumptions: Iterable[Any] | None = None, display: Any = None, **options: Any) -> bool:
        """Finds a solution, or the best one, and gives the variables their values. `display` is shown for that one solution."""
        query = self._begin(time_limit, assumptions, options)
        found = self._search(query) is not None
        self._end(query)
        if found:
            self.print_display(display)
        return found

    def solveAll(
        self,
        display: Any = None,
        time_limit: float | None = None,
        solution_limit: int | None = None,
        call_from_model: bool = False,
        assumptions: Iterable[Any] | None = None,
        **options: Any,
    ) -> int:
        """The number of solutions, or with an objective of optimal ones. The solver can be used again afterwards.

        With no `display` and no `solution_limit` they are counted without being listed.
        The status is `OPTIMAL` if the number is complete, and `FEASIBLE` if a limit cut it short.
        """
        if solution_limit is not None and solution_limit < 1:
            raise ValueError("`solution_limit` must be positive")
        query = self._begin(time_limit, assumptions, options)
        total = self._enumerate(query, display, solution_limit)
        self._end(query)
        return total

    def get_core(self) -> list[Any]:
        """Some of the last call's assumptions that can't all hold. Finding them has that call's time limit again."""
        query = self._refuted
        assert query is not None, "`get_core` needs a call of `solve` that proved that there is no solution"
        # As one rule, the constraints are kept or dropped together, and only the assumptions are minimised.
        rules = {"model": self._translation.all_of(query.conditions)}
        rules |= {f"assumption{number}": term for number, (_, term) in enumerate(query.assumptions)}
        try:
            report = self._translation.puzzle(rules, [], optimize=False).explain(**query.options, timeout=query.clock.limit)
            needed = {entry["rule"] for entry in report["conflict"]} if report.get("complete") else set()
        except Timeout:
            needed = set()
        # If the time ran out, all the assumptions are the core.
        needed = needed or set(rules)
        return [assumption for number, (assumption, _) in enumerate(query.assumptions) if f"assumption{number}" in needed]

    def _begin(self, time_limit: float | None, assumptions: Iterable[Any] | None, options: dict[str, Any]) -> Query:
        options = self._options | options
        timeout = options.pop("timeout", None)
        seed = options.pop("seed", None)
        clock = Clock(timeout if time_limit is None else time_limit)
        translation = self._translation
        for variable in self._user_vars:
            translation.translator.translate(variable)
        literals = [] if assumptions is None else flattened(list(assumptions))
        assumed = [(literal, translation.translator.condition(literal)) for literal in literals]
        query = Query(translation.conditions(), assumed, translation.user_variables(), options, seed, clock)
        self.cpm_status = SolverStatus(self.name)
        self.cpm_status.exitstatus = ExitStatus.UNKNOWN
        self._refuted = None
        self._clear(query)
        return query

    def _end(self, query: Query) -> None:
        self.cpm_status.solve_time = query.clock.elapsed()
        self.cpm_status.runtime = self.cpm_status.solve_time

    def _clear(self, query: Query) -> None:
        self.objective_value_: int | None = None
        for variable in query.variables:
            variable.assign(None)

    def _assign(self, query: Query, solution: Solution) -> None:
        for variable in query.variables:
            variable.assign(variable.decoded(solution[variable.key]))

    def _puzzle(self, query: Query, more: Sequence[Term] = (), optimize: bool = True) -> Puzzle:
        return self._translation.puzzle([*query.all_conditions(), *more], self._translation.countable(query.variables), optimize)

    def _start(self, query: Query) -> dict[str, int] | None:
        hinted = [(variable, self._hints[variable.name]) for variable in query.variables if variable.name in self._hints]
        return {variable.key: variable.encoded(value) for variable, value in hinted if variable.term.low <= value <= variable.term.high} or None

    def _search(self, query: Query) -> Solution | None:
        """Sets the status, the values and the objective's value."""
        puzzle = self._puzzle(query)
        try:
            with warnings.catch_warnings():
                # cmodel warns of a start that is part of no solution, which a hint may well be.
                warnings.simplefilter("ignore", ModelWarning)
                solution = puzzle.solve(start=self._start(query), seed=query.seed, timeout=query.clock.left(), **query.options)
        except Timeout:
            return None
        if solution is None:
            self.cpm_status.exitstatus = ExitStatus.UNSATISFIABLE
            self._refuted = query
            return None
        self._assign(query, solution)
        self.cpm_status.exitstatus = ExitStatus.OPTIMAL if self.has_objective() and solution.optimal else ExitStatus.FEASIBLE
        if self.has_objective():
            self.objective_value_ = int(solution.objective)
        return solution

    def _enumerate(self, query: Query, display: Any, limit: int | None) -> int:
        # The first search settles whether there is a solution, and what the optimum is.
        first = self._search(query)
        if first is None:
            return 0
        objective = self._translation.objective
        at_optimum = []
        if objective is not None:
            if not first.optimal:
                self._clear(query)
                self.cpm_status.exitstatus = ExitStatus.UNKNOWN
                return 0
            operand = self._translation.writer.operand(objective.value)
            at_optimum.append(Term(f"{operand} == {int(first.objective)}", 0, 1, True))
        puzzle = self._puzzle(query, at_optimum, optimize=False)
        options = query.options | {"timeout": query.clock.left()}
        if display is None and limit is None:
            total, is_complete = self._count(puzzle, options)
        else:
            total, is_complete = self._list(query, puzzle, options, display, limit)
        self.cpm_status.exitstatus = ExitStatus.OPTIMAL if is_complete else ExitStatus.FEASIBLE
        return total

    def _count(self, puzzle: Puzzle, options: dict[str, Any]) -> tuple[int, bool]:
        try:
            return int(puzzle.count(**options)), True
        except Timeout as stop:
            return max(1, stop.at_least), False

    def _list(self, query: Query, puzzle: Puzzle, options: dict[str, Any], display: Any, limit: int | None) -> tuple[int, bool]:
        solutions = puzzle.solutions(**options)
        total = 0
        # Solutions are found ahead of a slow `display`, so the time is checked here too.
        while total != limit and query.clock.left() != 0:
            try:
                solution = next(solutions, None)
            except Timeout:
                break
            if solution is None:
                return total, True
            self._assign(query, solution)
            total += 1
            self.print_display(display)
        if total == 0:
            # The variables still have the values from the first search.
            self.print_display(display)
        return max(1, total), False
