"""The rules for CPMpy's global constraints. One that has no rule here is decomposed by CPMpy.

Where CPMpy's decomposition and its `value()` disagree, the rule follows the documented meaning.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from cpmpy.expressions import globalconstraints
from cpmpy.expressions.utils import STAR

from .arguments import Reader, Rule, whole
from .functions import ONE, ZERO, lookup, occurrences
from .terms import TRUE, Term, Writer, constant, literal


def of_all_arguments(function: str, write: Writer, read: Reader, expression: Any) -> Term:
    return write.boolean(function + "({})", write.array(read.terms(expression.args)))


def all_different_except(write: Writer, read: Reader, expression: Any) -> Term:
    items, exceptions = map(read.terms, expression.args)
    if not exceptions:
        return write.boolean("all_different({})", write.array(items))
    if len(exceptions) > 1:
        # cmodel's global has one exception, which stands for the others too.
        items = [write.choice(write.member(item, exceptions), exceptions[0], item) for item in items]
    return write.boolean("all_different_except({}, {})", write.array(items), exceptions[0])


def all_equal_except(write: Writer, read: Reader, expression: Any) -> Term:
    """The greatest of the items that are no exception is at most the least of them."""
    items, exceptions = map(read.terms, expression.args)
    if not items:
        return TRUE
    bounds = write.array(items)
    excepted = [write.member(item, exceptions) for item in items]
    greatest = write.maximum([write.choice(skip, constant(bounds.low), item) for skip, item in zip(excepted, items)])
    least = write.minimum([write.choice(skip, constant(bounds.high), item) for skip, item in zip(excepted, items)])
    return write.compare(greatest, "<=", least)


def circuit(write: Writer, read: Reader, expression: Any) -> Term:
    return write.boolean("circuit({})", write.array([write.successor(item) for item in read.terms(expression.args)]))


def inverse(write: Writer, read: Reader, expression: Any) -> Term:
    forward, backward = map(read.terms, expression.args)
    conditions = []
    # One direction implies the other and `all_different`, but solvers propagate more with them all.
    for indices, items in ((forward, backward), (backward, forward)):
        array = write.array(items)
        conditions.append(write.boolean("all_different({})", array))
        for position, index in enumerate(indices):
            item = lookup(write, array, [len(items)], [index])
            conditions.append(item.defined)
            conditions.append(write.compare(item.value, "==", constant(position)))
    return write.conjunction(conditions)


def matrix(rows: Iterable[Iterable[Any]]) -> Term:
    """Constant rows, in which CPMpy's wildcard may stand."""
    lines = (", ".join("'*'" if isinstance(cell, str) and cell == STAR else str(whole(cell)) for cell in row) for row in rows)
    return Term("[" + ", ".join(f"[{line}]" for line in lines) + "]", 0, 0)


def table(write: Writer, read: Reader, expression: Any) -> Term:
    items, rows = expression.args
    if len(items) == 0 or len(rows) == 0:
        return literal(len(rows) > 0)
    return write.boolean("table({}, {})", write.array(read.terms(items)), matrix(rows.tolist()))


def automaton(write: Writer, items: Sequence[Term], moves: Mapping[Any, Hashable], start: Hashable, ends: Iterable[Hashable]) -> Term:
    """`moves` leads from a state and a value to the next state."""
    numbers: dict[Hashable, int] = {}

    def number(state: Hashable) -> int:
        return numbers.setdefault(state, len(numbers) + 1)

    first = constant(number(start))
    rows = matrix([number(source), value, number(target)] for (source, value), target in moves.items())
    accepting = write.array([constant(number(end)) for end in ends])
    return write.boolean("regular({}, {}, {}, {})", write.array(items), rows, first, accepting)


def regular(write: Writer, read: Reader, expression: Any) -> Term:
    items, _, start, ends = expression.args
    return automaton(write, read.terms(items), expression.trans_dict, start, ends)


def mdd(write: Writer, read: Reader, expression: Any) -> Term:
    moves = {(source, value): target for source, edges in expression.mapping.items() for value, target in edges.items()}
    return automaton(write, read.terms(expression.args), moves, expression.root_node, [expression.sink_node])


def if_then_else(write: Writer, read: Reader, expression: Any) -> Term:
    condition, then, otherwise = read.terms(expression.args)
    return write.boolean("({} if {} else {})", then, condition, otherwise)


def in_domain(write: Writer, read: Reader, expression: Any) -> Term:
    item, values = expression.args
    return write.member(read.term(item), read.terms(values))


def xor(write: Writer, read: Reader, expression: Any) -> Term:
    operands = read.terms(expression.args)
    if len(operands) == 2:
        return write.compare(operands[0], "!=", operands[1])
    return write.boolean("({} % 2 == 1)", write.sum(operands))


def global_cardinality(write: Writer, read: Reader, expression: Any) -> Term:
    items, values, totals = map(read.terms, expression.args)
    conditions = [write.compare(occurrences(write, items, value), "==", total) for value, total in zip(values, totals)]
    if expression.closed:
        conditions.extend(write.member(item, values) for item in items)
    return write.conjunction(conditions)


def decreasing(write: Writer, read: Reader, expression: Any) -> Term:
    return write.boolean("increasing({})", write.array(read.terms(expression.args)[::-1]))


def chain(operator: str, write: Writer, read: Reader, expression: Any) -> Term:
    return write.conjunction([write.compare(left, operator, right) for left, right in pairwise(read.terms(expression.args))])


def lexicographic(write: Writer, read: Reader, expression: Any, strict: bool) -> Term:
    conditions = []
    for before, after in pairwise(map(read.terms, expression.args)):
        if strict:
            # A last pair that is out of order rules out equal lists.
            before = [*before, ONE]
            after = [*after, ZERO]
        conditions.append(write.boolean("lex_le({}, {})", write.array(before), write.array(after)))
    return write.conjunction(conditions)


def present_items(write: Writer, items: Sequence[Term], presences: Sequence[Term]) -> Term:
    """A list of optional items, which cmodel's scheduling globals take as tasks that may be absent."""
    array = write.array(items)
    if all(presence is TRUE for presence in presences):
        return array
    flags = write.array(presences)
    depth = max(array.depth, flags.depth) + 1
    # A loop within another needs a name of its own.
    task = f"task{depth}"
    text = f"[{write.operand(array)}[{task}] for {task} in 1..{len(items)} if {write.operand(flags)}[{task}]]"
    return Term(text, array.low, array.high, False, depth)


def schedule(write: Writer, read: Reader, expression: Any, has_demands: bool, is_optional: bool) -> Term:
    """The arguments are: starts, durations, perhaps ends, then demands and a capacity, then presences."""
    arguments = [read.terms(argument) for argument in expression.args]
    starts, durations = arguments[:2]
    presences = [write.truth(term) for term in arguments.pop()] if is_optional else [TRUE] * len(starts)
    tasks = [present_items(write, starts, presences), present_items(write, durations, presences)]
    amounts = [durations]
    if has_demands:
        [capacity] = arguments.pop()
        demands = arguments.pop()
        amounts.append(demands)
        conditions = [write.boolean("cumulative({}, {}, {}, {})", *tasks, present_items(write, demands, presences), capacity)]
    else:
        conditions = [write.boolean("no_overlap({}, {})", *tasks)]
    for task, presence in enumerate(presences):
        required = [write.compare(amount[task], ">=", ZERO) for amount in amounts]
        if len(arguments) == 3:
            required.append(write.compare(write.sum([starts[task], durations[task]]), "==", arguments[2][task]))
        conditions.append(write.implication(presence, write.conjunction(required)))
    return write.conjunction(conditions)


RULES: dict[type, Rule] = {
    globalconstraints.AllDifferent: partial(of_all_arguments, "all_different"),
    globalconstraints.AllDifferentExcept0: all_different_except,
    globalconstraints.AllDifferentExceptN: all_different_except,
    globalconstraints.AllEqual: partial(of_all_arguments, "all_equal"),
    globalconstraints.AllEqualExceptN: all_equal_except,
    globalconstraints.Circuit: circuit,
    globalconstraints.Cumulative: partial(schedule, has_demands=True, is_optional=False),
    globalconstraints.CumulativeOptional: partial(schedule, has_demands=True, is_optional=True),
    globalconstraints.Decreasing: decreasing,
    globalconstraints.DecreasingStrict: partial(chain, ">"),
    globalconstraints.GlobalCardinalityCount: global_cardinality,
    globalconstraints.IfThenElse: if_then_else,
    globalconstraints.InDomain: in_domain,
    globalconstraints.Increasing: partial(of_all_arguments, "increasing"),
    globalconstraints.IncreasingStrict: partial(chain, "<"),
    globalconstraints.Inverse: inverse,
    globalconstraints.LexChainLess: partial(lexicographic, strict=True),
    globalconstraints.LexChainLessEq: partial(lexicographic, strict=False),
    globalconstraints.LexLess: partial(lexicographic, strict=True),
    globalconstraints.LexLessEq: partial(lexicographic, strict=False),
    globalconstraints.MDD: mdd,
    globalconstraints.NegativeTable: lambda write, read, expression: write.negation(table(write, read, expression)),
    globalconstraints.NoOverlap: partial(schedule, has_demands=False, is_optional=False),
    globalconstraints.NoOverlapOptional: partial(schedule, has_demands=False, is_optional=True),
    globalconstraints.Regular: regular,
    globalconstraints.ShortTable: table,
    globalconstraints.Table: table,
    globalconstraints.Xor: xor,
}
