"""Runs the named suites, or all of them, and writes their tables into docs/benchmarks.md."""

import re
import sys

from classics import classics
from measure import ROOT
from targets import balloons, counting, encodings, grounding, insight, river, web

SUITES = {suite.__name__: suite for suite in [balloons, river, grounding, counting, insight, classics, encodings, web]}


def main(names: list[str]) -> None:
    page = ROOT / "docs/benchmarks.md"
    if unknown := set(names) - set(SUITES):
        sys.exit(f"no suite {', '.join(unknown)}; there are: {', '.join(SUITES)}")
    for name in names or SUITES:
        table = ""
        for line in SUITES[name]():
            print(line, flush=True)
            table += line + "\n"
        between = rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)"
        page.write_text(re.sub(between, lambda _: table, page.read_text(encoding="utf-8"), flags=re.S), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
