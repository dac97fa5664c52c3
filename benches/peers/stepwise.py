"""Explains a sudoku step by step with CPMpy: each time, the cell with the smallest conflict. Prints the number of steps."""

import sys

import cpmpy
from cpmpy.tools.explain import mus

digit = cpmpy.intvar(1, 9, shape=(9, 9))
boxes = [digit[r : r + 3, c : c + 3] for r in (0, 3, 6) for c in (0, 3, 6)]
rules = [cpmpy.AllDifferent(house) for house in (*digit, *digit.T, *boxes)]
known = {divmod(at, 9): int(sign) for at, sign in enumerate(sys.argv[1]) if sign != "."}
cpmpy.Model(rules + [digit[cell] == value for cell, value in known.items()]).solve("ortools", num_workers=1)
left = {(r, c): int(digit[r, c].value()) for r in range(9) for c in range(9) if (r, c) not in known}
steps = len(left)
while left:
    facts = [digit[cell] == value for cell, value in known.items()]
    easiest = min(left, key=lambda cell: len(mus(rules + facts, [digit[cell] != left[cell]])))
    known[easiest] = left.pop(easiest)
print(steps)
