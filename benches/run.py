"""Runs the named suites, or all of them, and writes their tables into docs/benchmarks.md."""

import sys

from classics import classics
from counts import coverage, estimates, natural, sequences
from everyday import arithmetic, everyday
from from_python import from_python
from measure import ROOT
from minizinc import minizinc, minizinc_counts
from optima import optima
from pencil import pencil
from planning import planning, scaling
from plans import plans
from reasons import grades, reasons
from structure import structure
from tables import tables
from targets import balloons, counting, insight, river

ALL = [balloons, river, counting, structure, insight, classics, arithmetic, everyday, optima, planning, scaling]
ALL += [natural, estimates, coverage, sequences]
ALL += [tables, from_python, pencil, grades, reasons, plans, minizinc, minizinc_counts]
SUITES = {suite.__name__: suite for suite in ALL}


def with_table(text: str, name: str, table: str) -> str:
    """The text with a suite's table in place of what stands between its marks."""
    before, start, rest = text.partition(f"<!-- {name} -->\n")
    _, end, after = rest.partition("<!-- end -->")
    if not end:
        sys.exit(f"docs/benchmarks.md has no place for the table: add `<!-- {name} -->` and `<!-- end -->`")
    return before + start + table + end + after


def main(names: list[str]) -> None:
    page = ROOT / "docs/benchmarks.md"
    if unknown := set(names) - set(SUITES):
        sys.exit(f"no suite {', '.join(unknown)}; there are: {', '.join(SUITES)}")
    for name in names or SUITES:
        table = ""
        for line in SUITES[name]():
            print(line, flush=True)
            table += line + "\n"
        page.write_text(with_table(page.read_text(encoding="utf-8"), name, table), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
