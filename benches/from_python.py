"""The Python package against OR-Tools. Its wheel must be installed beside the peers."""

import sys
from collections.abc import Iterator

from everyday import ratio
from instances import BOARDS
from measure import agree, measure, number, python


def from_python() -> Iterator[str]:
    yield "| work | cmodel | CP-SAT | cmodel ÷ CP-SAT |"
    yield "|---|--:|--:|--:|"
    own = measure([[sys.executable, "-c", "import cmodel; print(cmodel.load('models/q3.yaml').count())"]], number)
    peer = measure([[sys.executable, "-c", "from ortools.sat.python import cp_model; print(0)"]], number)
    yield f"| importing, and for cmodel counting q3 too | {own} | {peer} | |"
    listing = "import cmodel; print(sum(len(one['cell']) > 0 for one in cmodel.load('models/q1.yaml').solutions(jobs=1)))"
    own, peer = measure([[sys.executable, "-c", listing]], number), python("cpsat.py", "balloon", BOARDS["q1"], "all", limit=30)
    agree("q1", own, peer)
    yield f"| listing q1 | {own} | {peer} | {ratio(own, peer)} |"
