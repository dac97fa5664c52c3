"""Reading a long table, and a roster with `prefer` against the same one with its wishes folded into a sum by hand."""

import json
from collections.abc import Iterator
from pathlib import Path

import yaml
from measure import CMODEL, cmodel, once, scratch
from optimum_cases import OPTIMUM

ORDERS = {
    "enums": {"Customer": {"column": "orders.customer"}, "Size": ["small", "large"]},
    "params": {"orders": {"table": "customer,day,size,paid\nA,1,small,true\n"}},
    "variables": {"day": "1..28"},
    "constraints": ["day <= max(orders.day)"],
}


def dumped(model: object) -> Path:
    """Text of several lines is written after `|`, as a table must be."""

    def text(dumper: yaml.SafeDumper, value: str) -> yaml.Node:
        return dumper.represent_scalar("tag:yaml.org,2002:str", value, style="|" if "\n" in value else None)

    yaml.add_representer(str, text, yaml.SafeDumper)
    return scratch("model.yaml", yaml.safe_dump(model, allow_unicode=True, sort_keys=False, width=1000))


def with_wishes() -> Path:
    model = yaml.safe_load((OPTIMUM / "roster.yaml").read_text(encoding="utf-8"))
    del model["minimize"]
    model["params"]["requests"] = {"table": "nurse,day,shift,weight\n"}
    model["prefer"] = [
        {"requests": {"for": "r in requests", "rule": "shift[r.nurse, r.day] == r.shift", "weight": "r.weight"}},
        {"whole weekends": {"for": "n in Nurse for w in 1..4", "rule": "works(n, 7 * w - 1) == works(n, 7 * w)", "weight": 2}},
        {"no lone days": "all(works(n, d) -> works(n, d - 1) or works(n, d + 1) for n in Nurse for d in 2..days - 1)"},
        {"fair nights": {"for": "k in 1..maxnights", "rule": "unfair < k", "weight": 5}},
    ]
    model["show"] = ["shift"]
    return dumped(model)


def tables() -> Iterator[str]:
    yield "| work | result |"
    yield "|---|--:|"
    for rows in (25_000, 100_000):
        lines = "".join(f"Customer {row % (rows // 10)},{1 + row % 28},large,TRUE,a note\n" for row in range(rows))
        orders = scratch("orders.csv", "Customer,Day,Size,Paid,Note\n" + lines)
        result = cmodel("count", dumped(ORDERS), "--data", f"orders={orders}")
        yield f"| reading {rows:,} rows | {result}, {result.megabytes:.0f} MB |"
    for title, model, key in (("folded by hand", OPTIMUM / "roster.yaml", "objective"), ("with a table and `prefer`", with_wishes(), "penalty")):
        flags = ["--data", OPTIMUM / "roster_data.json", "--format=json", "--jobs=1", "--timeout=10"]
        result = once([[CMODEL, "solve", model, *flags]], lambda output, key=key: int(json.loads(output.read_text())[key]), 30)  # type: ignore[misc]
        yield f"| the roster {title}: its cost, and the time of at most 10 s | {result.answer}, {result} |"
