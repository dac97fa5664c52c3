"""Runs the named suites, or all of them, and writes their tables into docs/benchmarks.md."""

import re
import sys

from classics import classics
from counts import coverage, estimates, natural, sequences
from editing import editing
from everyday import arithmetic, everyday
from from_python import from_python
from measure import LACKING, ROOT
from minizinc import minizinc, minizinc_counts
from optima import optima
from pencil import pencil
from planning import planning, scaling
from plans import plans
from reasons import grades, reasons
from structure import structure
from tables import tables
from targets import balloons, counting, insight, river
from through_cpmpy import through_cpmpy

ALL = [balloons, river, counting, structure, insight, classics, arithmetic, everyday, optima, planning, scaling]
ALL += [natural, estimates, coverage, sequences]
ALL += [tables, from_python, through_cpmpy, editing, pencil, grades, reasons, plans, minizinc, minizinc_counts]
SUITES = {suite.__name__: suite for suite in ALL}


def with_table(text: str, name: str, table: str) -> str:
    """The text with a suite's table in place of what stands between its marks."""
    before, start, rest = text.partition(f"<!-- {name} -->\n")
    _, end, after = rest.partition("<!-- end -->")
    if not end:
        sys.exit(f"docs/benchmarks.md has no place for the table: add `<!-- {name} -->` and `<!-- end -->`")
    return before + start + table + end + after


def explain_lack(text: str, name: str) -> None:
    """Says what a suite did not find, and which sections of the page describe it."""
    section = re.findall(r"(?m)^## (.+)", text.partition(f"<!-- {name} -->")[0])[-1]
    print(f"The {name} suite left out the rows that need these, so its table on the page is unchanged:", file=sys.stderr)
    for lack in dict.fromkeys(LACKING):
        print(f"  {lack}", file=sys.stderr)
    print(f'See "Data from outside the project" and "{section}" in docs/benchmarks.md.', file=sys.stderr)


def main(names: list[str]) -> None:
    page = ROOT / "docs/benchmarks.md"
    if unknown := set(names) - set(SUITES):
        sys.exit(f"no suite {', '.join(unknown)}; there are: {', '.join(SUITES)}")
    incomplete = []
    for name in names or SUITES:
        LACKING.clear()
        table = ""
        for line in SUITES[name]():
            print(line, flush=True)
            table += line + "\n"
        text = page.read_text(encoding="utf-8")
        if LACKING:
            explain_lack(text, name)
            incomplete.append(name)
        else:
            page.write_text(with_table(text, name, table), encoding="utf-8")
    if incomplete:
        sys.exit(f"incomplete for lack of data: {', '.join(incomplete)}")


if __name__ == "__main__":
    main(sys.argv[1:])
