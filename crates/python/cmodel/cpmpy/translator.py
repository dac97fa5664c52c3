"""The walk that turns CPMpy's expressions into terms."""

import copy
from typing import Any

import numpy
from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.core import BoolVal, Expression
from cpmpy.expressions.globalconstraints import DirectConstraint
from cpmpy.expressions.variables import NegBoolView, _IntVarImpl, _NumVarImpl, cpm_array

from . import constraints, functions
from .arguments import LISTS, flattened, mapped, whole
from .terms import TRUE, Partial, Term, Writer, constant, literal
from .variables import Variables

# By exact type, since a subclass may have a meaning of its own.
RULES = functions.RULES | constraints.RULES
LEAVES = (_NumVarImpl, BoolVal)


def subexpressions(arguments: Any) -> list[Any]:
    found = []
    for argument in arguments:
        if isinstance(argument, Expression):
            found.append(argument)
        elif isinstance(argument, numpy.ndarray):
            found.extend(subexpressions(argument.flat) if argument.dtype == object else [])
        elif isinstance(argument, LISTS):
            found.extend(subexpressions(argument))
    return found


def variables_in(root: Any) -> list[Any]:
    """Unlike CPMpy's own walk, this visits a shared subexpression once, and gives every object with a variable's name."""
    seen = {}
    stack = [root]
    while stack:
        expression = stack.pop()
        if isinstance(expression, NegBoolView):
            expression = ~expression
        if id(expression) not in seen:
            seen[id(expression)] = expression
            stack.extend([] if isinstance(expression, _NumVarImpl) else subexpressions(expression.args))
    return [expression for expression in seen.values() if isinstance(expression, _NumVarImpl)]


class Translator:
    """Translates each expression once, however often it is shared."""

    def __init__(self) -> None:
        self.writer = Writer()
        self.variables = Variables()
        # By `id`, since hashing an expression prints all of it. The expression is kept so that its `id` stays its own.
        self._done: dict[int, tuple[Any, Term, Term]] = {}
        self._open_decompositions = 0

    def forget(self) -> None:
        """From here on, no term refers to the auxiliary variables so far."""
        self._done.clear()

    def translate(self, root: Any) -> Partial:
        """The walk keeps its own stack, since expressions can be deeper than Python's."""
        if not isinstance(root, Expression):
            return Partial(self.term(root), TRUE)
        done = self._done
        stack: list[tuple[Any, list[Any] | None]] = [(root, None)]
        while stack:
            expression, children = stack.pop()
            if children is None:
                if id(expression) in done:
                    continue
                if isinstance(expression, LEAVES):
                    done[id(expression)] = (expression, self._leaf(expression), TRUE)
                    continue
                children = subexpressions(expression.args)
                waiting = [(child, None) for child in children if id(child) not in done]
                if waiting:
                    stack.append((expression, children))
                    stack.extend(reversed(waiting))
                    continue
            term, defined = self._compound(expression, children)
            done[id(expression)] = (expression, term, defined)
        _, term, defined = done[id(root)]
        return Partial(term, defined)

    def condition(self, constraint: Any) -> Term:
        term = self.translate(constraint).value
        if not term.is_boolean or isinstance(constraint, Expression) and not constraint.is_bool():
            raise TypeError(f"a constraint must be Boolean, and `{constraint}` is a number")
        return term

    def term(self, argument: Any) -> Term:
        if isinstance(argument, Expression):
            return self._done[id(argument)][1]
        if isinstance(argument, (bool, numpy.bool_)):
            return literal(bool(argument))
        return constant(whole(argument))

    def terms(self, arguments: Any) -> list[Term]:
        done = self._done
        return [done[id(leaf)][1] if isinstance(leaf, Expression) else self.term(leaf) for leaf in flattened(arguments)]

    def _leaf(self, leaf: Any) -> Term:
        if isinstance(leaf, BoolVal):
            return literal(leaf.value())
        if isinstance(leaf, NegBoolView):
            return self.writer.negation(self._leaf(~leaf))
        variable = self.variables.declare(leaf)
        if not self._open_decompositions:
            variable.is_users = True
        return variable.term

    def _compound(self, expression: Any, children: list[Any]) -> tuple[Term, Term]:
        """The term and where it is defined. By the relational semantics, a Boolean is false where an argument is undefined."""
        guards = [guard for child in children if (guard := self._done[id(child)][2]) is not TRUE]
        rule = RULES.get(type(expression))
        result = self._decomposition(expression, bool(guards)) if rule is None else rule(self.writer, self, expression)
        if isinstance(result, Partial):
            guards.append(result.defined)
            result = result.value
        if not guards:
            return result, TRUE
        if expression.is_bool():
            return self.writer.conjunction([*guards, result]), TRUE
        return result, self.writer.conjunction(guards)

    def _decomposition(self, expression: Any, has_partial_arguments: bool) -> Term | Partial:
        if isinstance(expression, DirectConstraint):
            raise NotSupportedError(f"cmodel can't take the DirectConstraint `{expression.name}`, which calls another solver's own API")
        if not hasattr(expression, "decompose"):
            raise NotSupportedError(f"cmodel does not know the expression `{expression.name}`, and it has no `decompose`")
        known = len(self._done)
        self._open_decompositions += 1
        try:
            if has_partial_arguments:
                expression = copy.copy(expression)
                expression.update_args([self._made_total(argument) for argument in expression.args])
            replacement, definitions = expression.decompose()
            # The definitions hold at the top level, so that the replacement can be negated.
            self.writer.definitions.extend([self.condition(definition) for definition in flattened(definitions)])
            if expression.is_bool():
                return self.writer.conjunction([self.condition(part) for part in flattened(replacement)])
            return self.translate(replacement)
        finally:
            self._open_decompositions -= 1
            # If the user mentions one of these variables later, the walk must reach it again to mark it as theirs.
            while len(self._done) > known:
                self._done.popitem()

    def _made_total(self, argument: Any) -> Any:
        """With a stand-in for each partial expression. Otherwise the definitions would rule out the undefined cases."""
        if isinstance(argument, LISTS):
            if not subexpressions(argument):
                return argument
            items = mapped(self._made_total, argument)
            return cpm_array(items) if isinstance(argument, numpy.ndarray) else items
        if not isinstance(argument, Expression) or self._done[id(argument)][2] is TRUE:
            return argument
        term = self.term(argument)
        stand_in = _IntVarImpl(term.low, term.high)
        self._done[id(stand_in)] = (stand_in, term, TRUE)
        return stand_in
