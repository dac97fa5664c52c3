"""Random CPMpy models over a few small variables, and their solutions by brute force."""

import itertools
import random

import cpmpy as cp
import numpy
from cpmpy.exceptions import IncompleteFunctionError
from cpmpy.expressions import globalconstraints, globalfunctions
from cpmpy.expressions.core import Comparison, Operator
from cpmpy.expressions.utils import argval


class Even(globalconstraints.GlobalConstraint):
    """A user's global constraint whose decomposition has auxiliary variables."""

    def __init__(self, number):
        super().__init__("even", (number,))

    def decompose(self):
        low, high = self.args[0].get_bounds()
        half = cp.intvar(low // 2, high // 2)
        odd = cp.boolvar()
        return [~odd], [self.args[0] == 2 * half + odd]

    def value(self):
        return argval(self.args[0]) % 2 == 0


class Distance(globalfunctions.GlobalFunction):
    """A user's global function whose decomposition has an auxiliary variable."""

    def __init__(self, left, right):
        super().__init__("distance", (left, right))

    def decompose(self):
        left, right = self.args
        result = cp.intvar(*self.get_bounds())
        return result, [(left >= right).implies(result == left - right), (left < right).implies(result == right - left)]

    def get_bounds(self):
        return 0, max(map(abs, (self.args[0] - self.args[1]).get_bounds()))

    def value(self):
        return abs(argval(self.args[0]) - argval(self.args[1]))


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.integers = [self.integer_variable(f"x{number}") for number in range(3)]
        self.booleans = [cp.boolvar(name=f"b{number}") for number in range(2)]
        self.shared = []

    def integer_variable(self, name):
        low = self.random.choice([-2, -1, 0, 0, 0, 1])
        return cp.intvar(low, low + self.random.choice([0, 1, 2, 2, 3, 3]), name=name)

    def constant(self):
        return self.random.choice([int, int, numpy.int64])(self.random.randint(-2, 3))

    def constants(self, length):
        return [self.random.randint(-1, 3) for _ in range(length)]

    def operand(self, depth):
        return self.constant() if self.random.random() < 0.2 else self.number(depth)

    def operands(self, depth, length):
        """The first is never a constant, since CPMpy's functions fold or refuse lists of constants."""
        return [self.number(depth)] + [self.operand(depth) for _ in range(length - 1)]

    def index(self, depth):
        """CPMpy refuses a Boolean index, and its `value()` takes an index that evaluates to a `bool` as NumPy's mask."""
        index = self.number(depth)
        return index if any(index is own for own in self.integers) else Operator("sum", [index, 0])

    def divisor(self, depth):
        divisor = self.number(depth)
        # CPMpy has no bounds for a division by the constant 0.
        return self.random.choice([-2, 2, 3]) if divisor.get_bounds() == (0, 0) or self.random.random() < 0.3 else divisor

    def number(self, depth):
        chance = self.random.random()
        if depth <= 0 or chance < 0.3:
            return self.random.choice(self.integers * 3 + self.booleans)
        if chance < 0.4 and self.shared:
            return self.random.choice(self.shared)
        self.shared.append(self.random.choice(self.functions(depth - 1, self.random.randint(1, 3)))())
        return self.shared[-1]

    def functions(self, depth, length):
        return [
            lambda: self.number(depth) + self.operand(depth),
            lambda: self.operand(depth) - self.number(depth),
            lambda: Operator("sub", self.operands(depth, 2)),
            lambda: Operator("wsum", [self.constants(length), [self.number(depth) for _ in range(length)]]),
            lambda: -self.number(depth),
            lambda: self.condition(depth),
            lambda: cp.Abs(self.number(depth)),
            lambda: cp.Multiplication(*self.operands(depth, 2)),
            lambda: cp.Division(self.number(depth), self.divisor(depth)),
            lambda: cp.Modulo(self.number(depth), self.divisor(depth)),
            lambda: cp.Power(self.number(depth), self.random.randint(0, 3)),
            lambda: cp.Minimum(self.operands(depth, length)),
            lambda: cp.Maximum(self.operands(depth, length)),
            lambda: cp.Element(self.operands(depth, length), self.index(depth)),
            lambda: cp.Element(numpy.array(self.constants(3)), self.index(depth)),
            lambda: cp.NDElement(cp.cpm_array(self.operands(0, 2 * length)).reshape(2, length), [self.index(depth), self.index(depth)]),
            lambda: cp.Count(self.operands(depth, length), self.operand(depth)),
            lambda: cp.Among(self.operands(depth, length), self.constants(2)),
            lambda: cp.NValue(self.operands(depth, length)),
            lambda: cp.NValueExcept(self.operands(depth, length), self.constant()),
            lambda: Distance(self.number(depth), self.number(depth)),
        ]

    def condition(self, depth):
        chance = self.random.random()
        if depth < 0 or chance < 0.1:
            variable = self.random.choice(self.booleans)
            return self.random.choice([variable, ~variable])
        if chance < 0.35:
            return Comparison(self.random.choice(sorted(Comparison.allowed)), self.number(depth), self.operand(depth))
        if chance < 0.45:
            return ~self.condition(depth)
        if chance < 0.6:
            return Operator(self.random.choice(["and", "or", "or", "->"]), self.conditions(depth - 1, 2))
        constraint = self.random.choice(self.globals(depth - 1, self.random.randint(1, 3)))()
        return ~constraint if self.random.random() < 0.4 else constraint

    def conditions(self, depth, length):
        return [self.condition(depth) if self.random.random() < 0.9 else cp.BoolVal(self.random.random() < 0.5) for _ in range(length)]

    def globals(self, depth, length):
        def items(length=length):
            return self.operands(depth, length)

        def expressions():
            return [self.number(depth) for _ in range(length)]

        def rows():
            return [self.constants(length) for _ in range(self.random.randint(1, 6))]

        def amounts():
            return [self.random.randint(0, 2) if self.random.random() < 0.6 else self.number(depth) for _ in range(length)]

        def ends():
            return items() if self.random.random() < 0.3 else None

        def presences():
            return self.conditions(depth, length)

        def moves():
            return [(state, value, self.random.choice("abc")) for state in "abc" for value in self.random.sample(range(-1, 3), 3)]

        def layers():
            nodes = [["root"], *([f"{level}a", f"{level}b"] for level in range(1, length)), ["sink"]]
            pairs = itertools.pairwise(nodes)
            return [(node, value, self.random.choice(after)) for level, after in pairs for node in level for value in self.random.sample(range(3), 2)]

        return [
            lambda: cp.AllDifferent(items()),
            lambda: cp.AllDifferentExcept0(items()),
            lambda: cp.AllDifferentExceptN(items(), self.constants(self.random.randint(1, 2))),
            lambda: cp.AllEqual(items()),
            lambda: cp.AllEqualExceptN(items(), self.constants(self.random.randint(1, 2))),
            lambda: cp.Circuit(items(max(2, length))),
            lambda: cp.Inverse(items(), items()),
            lambda: cp.Table(expressions(), rows()),
            lambda: cp.NegativeTable(expressions(), rows()),
            lambda: cp.ShortTable(expressions(), [["*" if cell < 0 else cell for cell in row] for row in rows()]),
            lambda: cp.Regular(expressions(), moves(), "a", self.random.sample("abc", self.random.randint(0, 2))),
            lambda: cp.MDD(expressions(), layers()),
            lambda: cp.IfThenElse(*self.conditions(depth, 3)),
            lambda: cp.InDomain(self.number(depth), self.constants(length)),
            lambda: cp.Xor(self.conditions(depth, length)),
            lambda: cp.Cumulative(items(), amounts(), ends(), amounts(), self.operand(depth)),
            lambda: cp.CumulativeOptional(items(), amounts(), ends(), amounts(), abs(self.operand(depth)), presences()),
            lambda: cp.NoOverlap(items(), amounts(), ends()),
            lambda: cp.NoOverlapOptional(items(), amounts(), ends(), presences()),
            lambda: cp.Reservoir(items(), self.constants(length), -1, 2),
            lambda: cp.ReservoirOptional(items(), self.constants(length), -1, 2, presences()),
            lambda: cp.Precedence(items(), self.random.sample(range(3), 2)),
            lambda: cp.GlobalCardinalityCount(items(), self.constants(2), items(2), closed=self.random.random() < 0.3),
            lambda: cp.Increasing(items()),
            lambda: cp.Decreasing(items()),
            lambda: cp.IncreasingStrict(items()),
            lambda: cp.DecreasingStrict(items()),
            lambda: cp.LexLess(items(), items()),
            lambda: cp.LexLessEq(items(), items()),
            lambda: cp.LexChainLess([items(), items(), items()]),
            lambda: cp.LexChainLessEq([items(), items(), items()]),
            lambda: Even(self.number(depth)),
        ]

    def model(self):
        return cp.Model([self.condition(self.random.randint(1, 3)) for _ in range(self.random.randint(1, 2))])


def evaluated(expression):
    """`None` where it is undefined."""
    try:
        return argval(expression)
    except IncompleteFunctionError:
        return None


def assignments(variables):
    """Gives the variables each combination of values in turn."""
    for values in itertools.product(*([False, True] if own.is_bool() else range(own.lb, own.ub + 1) for own in variables)):
        for variable, value in zip(variables, values):
            variable._value = value
        yield values


def brute_force(constraints, variables):
    return [values for values in assignments(variables) if all(argval(constraint) for constraint in constraints)]
