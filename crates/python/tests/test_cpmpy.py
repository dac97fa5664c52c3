import doctest
import itertools
import subprocess
import sys
from collections import Counter
from pathlib import Path

import cmodel
import cpmpy as cp
import numpy
import pytest
from cmodel.cpmpy import Solver
from cmodel.cpmpy.translator import RULES
from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions import globalconstraints, globalfunctions
from cpmpy.expressions.utils import argval
from cpmpy.solvers.solver_interface import ExitStatus
from cpmpy.tools.explain import marco, mcs, mus, optimal_mus, quickxplain
from cpmpy.transformations.get_variables import get_variables, get_variables_model
from random_cpmpy import Distance, Even, Generator, assignments, brute_force, evaluated

ROOT = Path(__file__).parents[3]

# A warning about the generated text would mean nothing to the user.
pytestmark = pytest.mark.filterwarnings("error::cmodel.ModelWarning")


def listed(solver, variables, **options):
    found = []
    total = solver.solveAll(display=lambda: found.append(tuple(variable.value() for variable in variables)), **options)
    assert total == len(found)
    return sorted(found)


def by_cp_sat(model, question):
    """`None` where CPMpy's transformations fail, as they do on some constants and nested globals."""
    try:
        return question(cp.SolverLookup.get("ortools", model))
    except Exception:
        return None


def count(*constraints):
    return cmodel.from_cpmpy(cp.Model(*constraints)).count(jobs=1)


def ruler(marks):
    mark = cp.intvar(0, marks * marks, shape=marks)
    gaps = [right - left for left, right in itertools.combinations(mark, 2)]
    return mark, cp.Model(cp.IncreasingStrict(mark), cp.AllDifferent(gaps))


def test_the_manual_says_what_happens():
    text = (ROOT / "docs/cpmpy.md").read_text(encoding="utf-8").replace("```", "")
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(doctest.DocTestParser().get_doctest(text, {}, "manual", None, 0))
    assert result.failed == 0 and result.attempted > 20


def test_cpmpy_is_optional():
    program = """
import sys
import cmodel
assert "cpmpy" not in sys.modules
sys.modules["cpmpy"] = None
for use in (lambda: cmodel.cpmpy, lambda: cmodel.from_cpmpy(None)):
    try:
        use()
    except ImportError as error:
        print(error)
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert output.count('pip install "cpmpy') == 2


def check_solutions(seed):
    """Brute force is the judge. The result says whether CP-SAT agrees with it too."""
    model = Generator(seed).model()
    variables = get_variables_model(model)
    expected = brute_force(model.constraints, variables)
    assert listed(Solver(model, jobs=1), variables) == expected, seed
    assert cmodel.from_cpmpy(model).count(jobs=1) == len(expected), seed
    return by_cp_sat(model, lambda solver: sorted(set(listed(solver, variables, num_search_workers=1)))) == expected


def check_optimum(seed):
    generator = Generator(seed)
    model = generator.model()
    minimize = seed % 2 == 0
    objective = generator.number(2)
    model.objective(objective, minimize)
    variables = get_variables_model(model)
    scores = {values: evaluated(objective) for values in assignments(variables) if all(map(argval, model.constraints))}
    best = (min if minimize else max)((score for score in scores.values() if score is not None), default=None)
    optima = [values for values, score in scores.items() if score == best and score is not None]
    solver = Solver(model, jobs=1)
    assert (solver.solve(), solver.objective_value()) == (bool(optima), best), seed
    assert solver.status().exitstatus == (ExitStatus.OPTIMAL if optima else ExitStatus.UNSATISFIABLE), seed
    assert listed(solver, variables) == optima, seed
    assert cmodel.from_cpmpy(model).count(jobs=1) == len(optima), seed
    return by_cp_sat(model, lambda peer: (peer.solve(num_search_workers=1), peer.objective_value())) == (bool(optima), best)


def check_core_and_conflict(seed):
    """The result says whether the model has no solution."""
    generator = Generator(seed)
    constraints = [generator.condition(2) for _ in range(4)]
    variables = get_variables(constraints)
    switches = list(cp.boolvar(shape=4))
    solver = Solver(cp.Model([switch.implies(constraint) for switch, constraint in zip(switches, constraints)]), jobs=1)
    is_satisfiable = bool(brute_force(constraints, variables))
    assert solver.solve(assumptions=switches) == is_satisfiable, seed
    if is_satisfiable:
        return False
    by_switch = dict(zip(switches, constraints))
    core = [by_switch[switch] for switch in solver.get_core()]
    for conflict in (core, cmodel.from_cpmpy(cp.Model(constraints)).explain(jobs=1)["conflict"]):
        assert not brute_force(conflict, variables), seed
        assert all(brute_force(rest, variables) for rest in itertools.combinations(conflict, len(conflict) - 1)), seed
    return True


def check_count_by(seed):
    generator = Generator(seed)
    model = generator.model()
    key = generator.number(3)
    variables = generator.integers + generator.booleans
    expected = Counter(evaluated(key) for _ in assignments(variables) if all(map(argval, model.constraints)))
    assert cmodel.from_cpmpy(model, show=variables).count(by=key, jobs=1) == expected, seed


def test_random_models_have_the_solutions_of_brute_force_and_cp_sat():
    assert sum(map(check_solutions, range(250))) > 220


def test_random_models_have_the_optima_of_brute_force_and_cp_sat():
    assert sum(map(check_optimum, range(1000, 1080))) > 70


def test_random_cores_and_conflicts_are_unsatisfiable_and_minimal():
    assert sum(map(check_core_and_conflict, range(2000, 2040))) > 15


def test_random_counts_by_an_expression():
    for seed in range(3000, 3040):
        check_count_by(seed)


def test_random_models_survive_auxiliary_variables_at_every_level(monkeypatch):
    monkeypatch.setattr("cmodel.cpmpy.terms.DEEPEST", 2)
    monkeypatch.setattr("cmodel.cpmpy.terms.LONGEST_INLINE", 10)
    for seed in range(4000, 4015):
        for check in (check_solutions, check_optimum, check_core_and_conflict, check_count_by):
            check(seed)


def test_every_global_is_generated_and_all_but_three_stay_whole():
    generator = Generator(0)
    examples = [make() for make in generator.globals(0, 2) + generator.functions(0, 2)]
    bases = (globalconstraints.GlobalConstraint, globalfunctions.GlobalFunction)
    members = [*vars(globalconstraints).values(), *vars(globalfunctions).values()]
    kinds = {kind for kind in members if isinstance(kind, type) and issubclass(kind, bases)} - set(bases)
    assert kinds <= set(map(type, examples))
    assert kinds - set(RULES) == {cp.Precedence, cp.Reservoir, cp.ReservoirOptional}
    assert {example.name for example in examples if type(example) in kinds & set(RULES)} == Solver.supported_global_constraints


@pytest.mark.parametrize("backend", ["varisat", "cadical", "huub", "diagram", "propagate"])
def test_a_back_end_is_chosen_by_keyword_or_by_name(backend):
    x = cp.intvar(0, 3, shape=4)
    model = cp.Model(cp.Circuit(x))
    assert Solver(model, backend=backend).solveAll() == model.solveAll(solver=f"cmodel:{backend}") == 6
    assert model.solve(solver="cmodel", backend=backend)


def test_division_truncates_and_the_remainder_has_the_sign_of_the_dividend():
    x = cp.intvar(-7, 7)
    y = cp.intvar(-2, 2)
    for a, b, quotient, remainder in [(7, 2, 3, 1), (-7, 2, -3, -1), (7, -2, -3, 1), (-7, -2, 3, -1)]:
        assert count(x == a, y == b, x // y == quotient, x % y == remainder) == 1


def test_an_undefined_value_makes_the_nearest_boolean_false():
    x = cp.intvar(-1, 2)
    item = cp.cpm_array([5, 6])[x]
    assert (count(item != 5), count(~(item == 5))) == (1, 3)
    assert (count(x // 0 == 1), count(~(x % 0 == 1))) == (0, 4)
    assert (count(Even(item)), count(~Even(item)), count(~(Distance(item, x) == 5))) == (1, 3, 2)
    assert cmodel.from_cpmpy(cp.Model(minimize=item)).solve()[x] == 0


def test_the_documented_meaning_wins_where_cp_sat_departs_from_it():
    """With CPMpy 1.1.1, CP-SAT finds 4, 0 and 0 solutions."""
    x = cp.intvar(-1, 2)
    assert count(cp.AllEqualExceptN([cp.cpm_array([5, 6])[x]], 0)) == 2
    assert count(~cp.NoOverlapOptional([0], [x], None, [cp.BoolVal(True)])) == 1
    assert count(cp.Among([x], [1, 1]) == 1) == 1


def test_optional_tasks_nest():
    x = cp.intvar(0, 2)
    b = cp.boolvar()
    inner = cp.NoOverlapOptional([x, 0], [1, 1], None, [b, b])
    outer = cp.NoOverlapOptional([x, 0], [2, 2], None, [inner, b])
    assert count(outer) == len(brute_force([outer], [x, b])) == 5


def test_empty_and_aliased_arguments():
    x = cp.intvar(0, 2)
    empty = [cp.AllDifferent([]), cp.AllEqual([]), cp.Increasing([]), cp.LexLessEq([], []), cp.NoOverlap([], []), cp.Inverse([], [])]
    assert count(empty, cp.Cumulative([], [], None, [], 1), cp.Count([], x) == 0) == 3
    never = [cp.LexLess([], []), cp.InDomain(x, []), cp.Table([x], numpy.zeros((0, 1))), cp.AllDifferent(x, x), cp.Circuit(x, x), cp.Xor([])]
    assert [count(constraint) for constraint in never] == [0] * len(never)
    assert (count(), count(True), count([False])) == (1, 1, 0)
    assert Solver().solve() and listed(Solver(), []) == [()]


def test_a_variable_counts_even_if_it_simplifies_away():
    x = cp.intvar(0, 2)
    b = cp.boolvar()
    assert count(0 * x == 0, b | cp.BoolVal(True)) == 6


def test_any_name_will_do():
    names = ["x[0,1]", "two words", "it's \"so\"", "and", "sum", "v1", "d0", "true", "1", "é\n", "x", "{}", "x[01]"]
    variables = [cp.intvar(value, value + 1, name=name) for value, name in enumerate(names)]
    puzzle = cmodel.from_cpmpy(cp.Model([variable != variable.lb for variable in variables]))
    assert dict(puzzle.solve()) == {name: value + 1 for value, name in enumerate(names)}


def test_variables_with_one_name_are_one_variable():
    first = cp.intvar(0, 5, name="x")
    second = cp.intvar(0, 5, name="x")
    assert Solver(cp.Model(first > 2, second < 4)).solve() and first.value() == second.value() == 3
    with pytest.raises(ValueError, match="named `x`"):
        Solver(cp.Model(first > 2, cp.intvar(0, 9, name="x") < 4))


def test_shared_deep_and_long_expressions():
    x = cp.intvar(0, 3)
    shared = x
    for _ in range(100):
        shared = cp.Maximum([shared, cp.Minimum([shared, 2])])
    assert count(shared == 2) == 1
    b = cp.boolvar()
    deep = x > 0
    for _ in range(1501):
        deep = ~(deep & b)
    assert count(deep) == 5
    assert cmodel.from_cpmpy(cp.Model(deep, b, x > 1)).explain()["minimal"]
    assert count(cp.sum(cp.boolvar(shape=5000)) == 1) == 5000


def test_what_is_not_supported_is_refused():
    x = cp.intvar(0, 3, shape=2)
    with pytest.raises(NotSupportedError, match="DirectConstraint"):
        Solver().add(cp.DirectConstraint("AddAllDifferent", x))
    with pytest.raises(NotSupportedError, match="only integers"):
        Solver().add(x[0] < 2.5)
    with pytest.raises(NotSupportedError, match="FloatSum"):
        Solver().minimize(globalfunctions.FloatSum([0.5, 1], x))
    with pytest.raises(TypeError, match="must be Boolean"):
        Solver().add(x[0] + 1)
    with pytest.raises(ValueError, match="time_limit"):
        Solver().solve(time_limit=0)


def test_a_solver_takes_more_constraints_and_other_objectives():
    x = cp.intvar(0, 5)
    b = cp.boolvar()
    solver = Solver()
    assert solver.status().exitstatus == ExitStatus.NOT_RUN and Solver.supported() and Solver.version()
    solver += b == (x > 2)
    assert solver.solve() is True and type(b.value()) is bool and type(x.value()) is int
    assert solver.status().exitstatus == ExitStatus.FEASIBLE and not solver.has_objective()
    assert solver.user_vars == {x, b} and solver.native_model.count() == 6
    solver.maximize(6 // x)
    assert solver.solve() and (solver.objective_value(), x.value()) == (6, 1)
    solver.minimize(x)
    assert solver.solve() and solver.objective_value() == 0
    solver += [b, x < 2]
    assert solver.solve() is False and (x.value(), b.value(), solver.objective_value()) == (None, None, None)
    assert solver.solveAll() == 0 and solver.status().exitstatus == ExitStatus.UNSATISFIABLE


def test_solve_all_says_whether_it_is_complete(capsys):
    x = cp.intvar(0, 3)
    solver = Solver(cp.Model(x > 0))
    assert solver.solveAll(solution_limit=2) == 2 and solver.status().exitstatus == ExitStatus.FEASIBLE
    assert solver.solveAll(display=[x]) == 3 and solver.status().exitstatus == ExitStatus.OPTIMAL
    assert sorted(capsys.readouterr().out.split()) == ["[1]", "[2]", "[3]"]
    assert Solver(cp.Model(cp.any(cp.boolvar(shape=100)))).solveAll() == 2**100 - 1


def test_a_timeout_proves_nothing():
    mark, model = ruler(16)
    solver = Solver(model, jobs=1)
    for display in (None, lambda: None):
        total = solver.solveAll(display=display, time_limit=0.3)
        assert solver.status().exitstatus == (ExitStatus.FEASIBLE if total else ExitStatus.UNKNOWN)
    solver.minimize(mark[-1])
    found = solver.solve(time_limit=0.3)
    assert solver.status().exitstatus == (ExitStatus.FEASIBLE if found else ExitStatus.UNKNOWN)
    assert solver.solveAll(time_limit=0.3) == 0 and solver.status().exitstatus == ExitStatus.UNKNOWN
    solver += mark[-1] < 177
    assert not solver.solve(time_limit=0.3) and solver.status().exitstatus == ExitStatus.UNKNOWN and mark[0].value() is None


def test_assumptions_last_for_one_call():
    a, b, c = cp.boolvar(shape=3)
    solver = Solver(cp.Model(a.implies(b), b | c))
    assert not solver.solve(assumptions=iter([c, a, ~b]))
    assert set(solver.get_core()) == {a, ~b}
    assert solver.solve() and solver.solveAll(assumptions=[a]) == 2
    solver += False
    assert not solver.solve(assumptions=[a]) and solver.get_core() == []


def test_a_hint_is_followed_but_rules_nothing_out():
    x = cp.intvar(0, 9)
    b = cp.boolvar()
    solver = Solver(cp.Model(b | (x > 4)))
    solver.solution_hint([x, ~b], [7, 0])
    assert solver.solve() and (x.value(), b.value()) == (7, True)
    for values in ([1, False], [99, 5]):
        solver.solution_hint([x, b], values)
        assert solver.solve() and solver.solveAll() == 15


def test_the_tools_of_cpmpy_find_the_solver():
    x = cp.intvar(0, 9, name="x")
    soft = [x > 5, x != 7, x < 3]
    conflict = {soft[0], soft[2]}
    assert set(mus(soft, solver="cmodel")) == set(quickxplain(soft, solver="cmodel")) == conflict
    assert set(optimal_mus(soft, solver="cmodel", hs_solver="cmodel")) == conflict
    assert len(mcs(soft, solver="cmodel")) == 1
    assert sorted(kind for kind, _ in marco(soft, solver="cmodel", map_solver="cmodel")) == ["MCS", "MCS", "MUS"]
    assert "cmodel" in cp.SolverLookup.supported() and cp.SolverLookup.lookup() is not Solver


def test_a_solution_is_read_in_the_users_terms():
    x = cp.intvar(0, 9, shape=(2, 2), name="x")
    b = cp.boolvar(name="b")
    puzzle = cmodel.from_cpmpy(cp.Model(x[0] == [1, 2], x[1, 1] == 4, b))
    solution = puzzle.solve()
    assert isinstance(puzzle, cmodel.Puzzle) and dict(solution) == {"x[0,0]": 1, "x[0,1]": 2, "x[1,1]": 4, "b": True}
    assert solution[x] == solution["x"] == [[1, 2], [None, 4]] and solution[x[:, 1]] == [2, 4]
    assert (solution[~b], solution[x[0, 1] * 3], solution[1 // (x[0, 0] - 1)], x[0, 1].value()) == (False, 6, None, None)
    assert x[1, 0] not in solution and "y" not in solution
    assert puzzle.check(solution) and puzzle.solve(start=solution) == solution
    solution.assign()
    assert x[0].value().tolist() == [1, 2]


def test_auxiliary_variables_change_no_count_and_no_draw():
    class Loose(globalconstraints.GlobalConstraint):
        def decompose(self):
            return [], [cp.intvar(0, 50) <= 50 * self.args[0]]

    x = cp.intvar(0, 1, name="x")
    puzzle = cmodel.from_cpmpy(cp.Model(Loose("loose", (x,))))
    assert puzzle.count() == 2 and puzzle.estimate()["estimate"] == "2"
    assert 150 < sum(draw[x] for draw in puzzle.sample(400, seed=1)) < 250


def test_reports_give_back_the_users_constraints():
    x = cp.intvar(0, 3, name="x")
    y = cp.intvar(0, 3, name="y")
    rules = [x > 1, Even(y), x + y == 5, x != 3]
    rules[0].set_description("x is large")
    puzzle = cmodel.from_cpmpy(cp.Model(rules[1:]))
    assert list(map(id, puzzle.explain()["conflict"])) == list(map(id, rules[1:]))
    repair = puzzle.explain(repair=True)
    assert len(repair["give_up"]) == 1 and set(repair["solutions"][0]) == {"x", "y"}
    puzzle = cmodel.from_cpmpy(cp.Model(rules[0], rules[2]))
    report = puzzle.check({x: 1, "y": 3})
    assert not report and "x is large" in str(report) and report["faults"][0]["broken"][0] is rules[0]
    assert puzzle.check(entries={x: 0})["wrong"] == ["x"]
    assert puzzle.hint(shares=True)["shares"][x] == {2: 1, 3: 1} and puzzle.hint()["forced"][x] is None
    assert puzzle.solve(near={x: 3, y: 0})[y] == 2
    assert "x is large" in str(cmodel.from_cpmpy(cp.Model(rules[0], rules[3])).steps())
