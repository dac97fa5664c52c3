"""Reading long tables; and quantities and `prefer`, each against the same model with that worked out by hand."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path

import yaml
from measure import CMODEL, OUTSIDE_MODELS, cmodel, number, once, outside, scratch

ORDERS = {
    "enums": {"Customer": {"column": "orders.customer"}, "Size": ["small", "large"]},
    "params": {"orders": {"table": "customer,day,size,paid\nA,1,small,true\n"}},
    "variables": {"day": "1..28"},
    "constraints": ["day <= max(orders.day)"],
}


DATED_ORDERS = {
    **ORDERS,
    "params": {"orders": {"table": "customer,day,amount,paid\nA,2027-02-01,1.50,true\n"}},
    "variables": {"day": "2027-02-01..2027-02-28"},
}
ITEMS = 40


def budget(in_decimals: bool) -> Path:
    """How many hours, in quarters, to give each of some jobs, and on which day: with quantities, or scaled by hand."""
    rates = [1000 + 37 * item * item % 2500 for item in range(ITEMS)]
    gains = [20 + 53 * item % 41 for item in range(ITEMS)]
    hours = {"domain": "0..2", "step": 0.25} if in_decimals else {"domain": "0..8"}
    first, last, cap, money = ("2027-02-01", "2027-02-05", "6.5", "700.00") if in_decimals else ("1", "5", "26", "280000")
    return dumped({
        "params": {"rate": [f"{rate / 100:.2f}" if in_decimals else rate for rate in rates], "gain": gains},
        "variables": {"hours": {**hours, "shape": [ITEMS]}},
        "define": {"day(i)": f"{first} + i % 5"},
        "constraints": [
            f"all(sum(hours[i] for i in 1..{ITEMS} if day(i) == d) <= {cap} for d in {first}..{last})",
            f"sum(rate[i] * hours[i] for i in 1..{ITEMS}) <= {money}",
        ],
        "maximize": f"sum(gain[i] * hours[i] for i in 1..{ITEMS})",
    })


def swollen_workbook() -> Path:
    """A small file that unpacks to 1 GB."""
    path = scratch("swollen.xlsx")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("xl/worksheets/sheet1.xml", "w") as part:
        for _ in range(1024):
            part.write(b" " * 2**20)
    return path


def dumped(model: object) -> Path:
    """Text of several lines is written after `|`, as a table must be."""

    def text(dumper: yaml.SafeDumper, value: str) -> yaml.Node:
        return dumper.represent_scalar("tag:yaml.org,2002:str", value, style="|" if "\n" in value else None)

    yaml.add_representer(str, text, yaml.SafeDumper)
    return scratch("model.yaml", yaml.safe_dump(model, allow_unicode=True, sort_keys=False, width=1000))


def with_wishes(roster: Path) -> Path:
    model = yaml.safe_load(roster.read_text(encoding="utf-8"))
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
    for rows, is_dated in ((100_000, False), (10_000, True), (100_000, True)):
        cells = (f"2027-02-{1 + row % 28:02},{row % 997}.{row % 100:02}" if is_dated else f"{1 + row % 28},large" for row in range(rows))
        lines = "".join(f"Customer {row % (rows // 10)},{own},TRUE,a note\n" for row, own in enumerate(cells))
        orders = scratch("orders.csv", f"Customer,Day,{'Amount' if is_dated else 'Size'},Paid,Note\n" + lines)
        result = cmodel("count", dumped(DATED_ORDERS if is_dated else ORDERS), "--data", f"orders={orders}")
        yield f"| reading {rows:,} rows{' with dates and decimals' if is_dated else ''} | {result}, {result.megabytes:.0f} MB |"
    for title, in_decimals in (("in decimals and dates", True), ("scaled to integers by hand", False)):
        result = cmodel("solve", budget(in_decimals), "--format=json", read=lambda output: len(json.loads(output.read_text())["solutions"]))
        yield f"| the optimum of a budget {title} | {result} |"
    refusal = ["sh", "-c", '"$0" "$@" 2>&1 | grep -c "unpacked workbook"', CMODEL, "count", dumped(ORDERS), "--data", swollen_workbook()]
    result = once([refusal], number, 30)
    yield f"| refusing a workbook that unpacks to 1 GB | {result}, {result.megabytes:.0f} MB |"
    folder = outside(OUTSIDE_MODELS, "optimum")
    if folder is None:
        return
    roster = folder / "roster.yaml"
    for title, model, key in (("as one objective", roster, "objective"), ("with a table and `prefer`", with_wishes(roster), "penalty")):
        flags = ["--data", folder / "roster_data.json", "--format=json", "--jobs=1", "--timeout=10"]
        result = once([[CMODEL, "solve", model, *flags]], lambda output, key=key: int(json.loads(output.read_text())[key]), 30)  # type: ignore[misc]
        yield f"| the roster {title} | cost {result.answer} after {result} |"
