"""cmodel's expressions as text, each with the bounds of its value.

Every term has a value under every assignment. What CPMpy leaves undefined is a separate condition: see `Partial`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import eq, ge, gt, le, lt, ne
from typing import NamedTuple

# A longer operand becomes a define, so that a shared subexpression is written once.
LONGEST_INLINE = 100
# cmodel allows 200 levels of nesting, and one level here can be four of those.
DEEPEST = 40
COMPARISONS: dict[str, Callable[[int, int], bool]] = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}


@dataclass(slots=True, eq=False)
class Term:
    """A Boolean whose bounds are equal is always the object `TRUE` or `FALSE`."""

    text: str
    low: int
    high: int
    is_boolean: bool = False
    depth: int = 0


class Partial(NamedTuple):
    """The result of a partial function. Where `defined` is false, `value` is arbitrary but within its bounds."""

    value: Term
    defined: Term


TRUE = Term("true", 1, 1, True)
FALSE = Term("false", 0, 0, True)


def constant(value: int) -> Term:
    return Term(str(value), value, value)


def literal(value: bool) -> Term:
    return TRUE if value else FALSE


def fixed(value: int, is_boolean: bool) -> Term:
    return literal(value == 1) if is_boolean else constant(value)


def domain(low: int, high: int, is_boolean: bool) -> str:
    return "bool" if is_boolean and low < high else f"{low}..{high}"


def decided(left: Term, operator: str, right: Term) -> bool | None:
    """The truth of a comparison, if the bounds settle it."""
    holds = COMPARISONS[operator]
    least = left.low - right.high
    greatest = left.high - right.low
    if least < 0 < greatest:
        return None
    truth = holds(least, 0)
    return truth if truth == holds(greatest, 0) else None


class Writer:
    """Builds terms, and keeps the defines and the auxiliary variables that they refer to."""

    def __init__(self) -> None:
        # From each define's text to its name.
        self.defines: dict[str, str] = {}
        # From each auxiliary variable's name to its domain.
        self.auxiliaries: dict[str, str] = {}
        # The conditions that give auxiliary variables their values. They hold whatever surrounds the term that needs them.
        self.definitions: list[Term] = []

    def operand(self, term: Term) -> str:
        if len(term.text) <= LONGEST_INLINE:
            return term.text
        return self.defines.setdefault(term.text, f"d{len(self.defines)}")

    def auxiliary(self, term: Term) -> Term:
        """A new variable that equals the term."""
        name = f"a{len(self.auxiliaries)}"
        self.auxiliaries[name] = domain(term.low, term.high, term.is_boolean)
        self.definitions.append(Term(f"({name} == {self.operand(term)})", 0, 1, True))
        return Term(name, term.low, term.high, term.is_boolean)

    def compound(self, text: str, operands: Iterable[Term], low: int, high: int, is_boolean: bool = False) -> Term:
        if low == high:
            return fixed(low, is_boolean)
        depth = 1
        for operand in operands:
            if operand.depth >= depth:
                depth = operand.depth + 1
        term = Term(text, low, high, is_boolean, depth)
        return term if depth < DEEPEST else self.auxiliary(term)

    def integer(self, template: str, *operands: Term, low: int, high: int) -> Term:
        return self.compound(template.format(*map(self.operand, operands)), operands, low, high)

    def boolean(self, template: str, *operands: Term) -> Term:
        return self.compound(template.format(*map(self.operand, operands)), operands, 0, 1, True)

    def array(self, items: Sequence[Term]) -> Term:
        """A list, with the bounds of its items."""
        text = "[" + ", ".join(map(self.operand, items)) + "]"
        low = min([item.low for item in items], default=0)
        high = max([item.high for item in items], default=0)
        depth = max([item.depth for item in items], default=0)
        return Term(text, low, high, False, depth + 1)

    def compare(self, left: Term, operator: str, right: Term) -> Term:
        truth = decided(left, operator, right)
        if truth is not None:
            return literal(truth)
        return self.compound(f"({self.operand(left)} {operator} {self.operand(right)})", (left, right), 0, 1, True)

    def truth(self, term: Term) -> Term:
        return term if term.is_boolean else self.compare(term, "!=", constant(0))

    def negation(self, term: Term) -> Term:
        return self.compound(f"(not {self.operand(term)})", [term], 1 - term.high, 1 - term.low, True)

    def conjunction(self, terms: Iterable[Term]) -> Term:
        return self._junction(" and ", terms, neutral=TRUE, absorbing=FALSE)

    def disjunction(self, terms: Iterable[Term]) -> Term:
        return self._junction(" or ", terms, neutral=FALSE, absorbing=TRUE)

    def _junction(self, separator: str, terms: Iterable[Term], neutral: Term, absorbing: Term) -> Term:
        operands = [term for term in dict.fromkeys(terms) if term is not neutral]
        if absorbing in operands:
            return absorbing
        if len(operands) < 2:
            return operands[0] if operands else neutral
        return self.compound("(" + separator.join(map(self.operand, operands)) + ")", operands, 0, 1, True)

    def implication(self, premise: Term, conclusion: Term) -> Term:
        if premise is FALSE or conclusion is TRUE:
            return TRUE
        return conclusion if premise is TRUE else self.boolean("({} -> {})", premise, conclusion)

    def member(self, term: Term, values: Sequence[Term]) -> Term:
        return self.boolean("({} in {})", term, self.array(values))

    def choice(self, condition: Term, then: Term, otherwise: Term) -> Term:
        if condition.low == condition.high:
            return then if condition.low else otherwise
        low = min(then.low, otherwise.low)
        high = max(then.high, otherwise.high)
        return self.integer("({} if {} else {})", then, condition, otherwise, low=low, high=high)

    def weighted_sum(self, weights: Iterable[int], terms: Sequence[Term]) -> Term:
        parts = []
        low = 0
        high = 0
        for weight, term in zip(weights, terms, strict=True):
            low += weight * (term.low if weight > 0 else term.high)
            high += weight * (term.high if weight > 0 else term.low)
            if weight != 0:
                parts.append(self.operand(term) if weight == 1 else f"{weight} * {self.operand(term)}")
        return self.compound("(" + " + ".join(parts) + ")", terms, low, high)

    def sum(self, terms: Sequence[Term]) -> Term:
        return self.weighted_sum([1] * len(terms), terms)

    def negative(self, term: Term) -> Term:
        return self.weighted_sum([-1], [term])

    def successor(self, term: Term) -> Term:
        """CPMpy counts from 0, and cmodel from 1."""
        return self.sum([term, constant(1)])

    def absolute(self, term: Term) -> Term:
        if term.low >= 0:
            return term
        if term.high <= 0:
            return self.negative(term)
        return self.integer("abs({})", term, low=0, high=max(-term.low, term.high))

    def minimum(self, terms: Sequence[Term]) -> Term:
        items = self.array(terms)
        return self.integer("min({})", items, low=items.low, high=min(term.high for term in terms))

    def maximum(self, terms: Sequence[Term]) -> Term:
        items = self.array(terms)
        return self.integer("max({})", items, low=max(term.low for term in terms), high=items.high)
