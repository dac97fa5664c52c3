"""The rules for CPMpy's operators and global functions."""

from collections.abc import Sequence
from typing import Any

from cpmpy.expressions import core, globalfunctions

from .arguments import Reader, Rule, whole
from .terms import FALSE, Partial, Term, Writer, constant

ZERO = constant(0)
ONE = constant(1)


def comparison(write: Writer, read: Reader, expression: Any) -> Term:
    left, right = expression.args
    return write.compare(read.term(left), expression.name, read.term(right))


def operator(write: Writer, read: Reader, expression: Any) -> Term:
    if expression.name == "wsum":
        weights, terms = expression.args
        return write.weighted_sum(map(whole, weights), read.terms(terms))
    operands = read.terms(expression.args)
    match expression.name:
        case "sum":
            return write.sum(operands)
        case "sub":
            return write.weighted_sum([1, -1], operands)
        case "-":
            return write.negative(*operands)
        case "and":
            return write.conjunction(operands)
        case "or":
            return write.disjunction(operands)
        case "->":
            return write.implication(*operands)
        case "not":
            return write.negation(*operands)
    raise NotImplementedError(f"cmodel does not know CPMpy's operator `{expression.name}`")


def multiplication(write: Writer, read: Reader, expression: Any) -> Term:
    left, right = read.terms(expression.args)
    corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
    return write.integer("({} * {})", left, right, low=min(corners), high=max(corners))


def power(write: Writer, read: Reader, expression: Any) -> Term:
    base, exponent = read.terms(expression.args)
    extremes = [base.low, base.high, 0] if base.low < 0 < base.high else [base.low, base.high]
    powers = [extreme**exponent.low for extreme in extremes]
    return write.integer("({} ** {})", base, exponent, low=min(powers), high=max(powers))


def positive_divisor(write: Writer, divisor: Term) -> Term:
    """The divisor's magnitude, with 1 in place of 0."""
    magnitude = write.absolute(divisor)
    return magnitude if magnitude.low > 0 else write.maximum([magnitude, ONE])


def division(write: Writer, read: Reader, expression: Any) -> Partial:
    """CPMpy rounds towards zero and cmodel rounds down, so magnitudes are divided."""
    dividend, divisor = read.terms(expression.args)
    top = write.absolute(dividend)
    bottom = positive_divisor(write, divisor)
    quotient = write.integer("({} // {})", top, bottom, low=top.low // bottom.high, high=top.high // bottom.low)
    signs_agree = write.compare(write.compare(dividend, "<", ZERO), "==", write.compare(divisor, "<", ZERO))
    return Partial(write.choice(signs_agree, quotient, write.negative(quotient)), write.compare(divisor, "!=", ZERO))


def modulo(write: Writer, read: Reader, expression: Any) -> Partial:
    """CPMpy's remainder has the dividend's sign, and cmodel's has the divisor's."""
    dividend, divisor = read.terms(expression.args)
    top = write.absolute(dividend)
    bottom = positive_divisor(write, divisor)
    remainder = write.integer("({} % {})", top, bottom, low=0, high=min(top.high, bottom.high - 1))
    value = write.choice(write.compare(dividend, ">=", ZERO), remainder, write.negative(remainder))
    return Partial(value, write.compare(divisor, "!=", ZERO))


def place(write: Writer, index: Term, length: int) -> Partial:
    """cmodel's index for one of CPMpy's. It is clamped into the list, and defined if it needed no clamping."""
    last = constant(length - 1)
    defined = write.conjunction([write.compare(index, ">=", ZERO), write.compare(index, "<=", last)])
    if defined is FALSE:
        return Partial(ONE, FALSE)
    if index.low < 0:
        index = write.maximum([index, ZERO])
    if index.high >= length:
        index = write.minimum([index, last])
    return Partial(write.successor(index), defined)


def lookup(write: Writer, array: Term, shape: Sequence[int], indices: Sequence[Term]) -> Partial:
    places = [place(write, index, length) for index, length in zip(indices, shape, strict=True)]
    template = "{}[" + ", ".join(["{}"] * len(places)) + "]"
    value = write.integer(template, array, *[own.value for own in places], low=array.low, high=array.high)
    return Partial(value, write.conjunction(own.defined for own in places))


def element(write: Writer, read: Reader, expression: Any) -> Partial:
    items, index = expression.args
    return lookup(write, write.array(read.terms(items)), [len(items)], [read.term(index)])


def nd_element(write: Writer, read: Reader, expression: Any) -> Partial:
    items, *indices = expression.args
    rows = read.terms(items)
    for length in reversed(items.shape):
        rows = [write.array(rows[start : start + length]) for start in range(0, len(rows), length)]
    return lookup(write, rows[0], items.shape, read.terms(indices))


def occurrences(write: Writer, items: Sequence[Term], value: Term) -> Term:
    return write.integer("count({}, {})", write.array(items), value, low=0, high=len(items))


def count(write: Writer, read: Reader, expression: Any) -> Term:
    items, value = expression.args
    return occurrences(write, read.terms(items), read.term(value))


def among(write: Writer, read: Reader, expression: Any) -> Term:
    items, values = map(read.terms, expression.args)
    return write.sum([write.member(item, values) for item in items])


def distinct(write: Writer, items: Sequence[Term]) -> Term:
    return write.integer("distinct({})", write.array(items), low=min(1, len(items)), high=len(items))


def n_value_except(write: Writer, read: Reader, expression: Any) -> Term:
    # With the exception among the items, it is counted exactly once.
    return write.sum([distinct(write, read.terms(expression.args)), constant(-1)])


RULES: dict[type, Rule] = {
    core.Comparison: comparison,
    core.Operator: operator,
    globalfunctions.Abs: lambda write, read, expression: write.absolute(read.term(expression.args[0])),
    globalfunctions.Among: among,
    globalfunctions.Count: count,
    globalfunctions.Division: division,
    globalfunctions.Element: element,
    globalfunctions.Maximum: lambda write, read, expression: write.maximum(read.terms(expression.args)),
    globalfunctions.Minimum: lambda write, read, expression: write.minimum(read.terms(expression.args)),
    globalfunctions.Modulo: modulo,
    globalfunctions.Multiplication: multiplication,
    globalfunctions.NDElement: nd_element,
    globalfunctions.NValue: lambda write, read, expression: distinct(write, read.terms(expression.args)),
    globalfunctions.NValueExcept: n_value_except,
    globalfunctions.Power: power,
}
