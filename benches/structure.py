"""Counts by structure, against Graphillion and Ganak. The peers time themselves, so their start-up is left out."""

import json
import math
import random
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import PEERS, Data, Result, agree, cmodel, measure, number, scratch

LATTICE = """params: {n: 2}
variables:
  across: {shape: [n, n - 1], domain: bool}
  down: {shape: [n - 1, n], domain: bool}
define: {g: "lattice(across, down)"}
constraints: """

ON_A_LATTICE = [
    ("paths", 13, "path(g, [1, 1], [n, n])"),
    ("cycles", 12, "loop(g)"),
    ("tours", 14, "loop(g) and all(degree(g, [r, c]) == 2 for r in 1..n for c in 1..n)"),
]

# These have no peer that can count them from a comparable model.
OTHERS = [
    ("connected regions of 8x8", "variables: {x: {shape: [8, 8], domain: bool}}\nconstraints: connected(x)"),
    ("spanning trees of 8x8", LATTICE.replace("n: 2", "n: 8") + "acyclic(g) and count(across) + count(down) == 63"),
    (
        "12x12 matrices with margins of 6",
        "variables: {x: {shape: [12, 12], domain: bool}}\nconstraints: all(count(x[i]) == 6 and count(x[.., i]) == 6 for i in 1..12)",
    ),
    (
        "Latin squares of order 6",
        "variables: {x: {shape: [6, 6], domain: 1..6}}\nconstraints: all(all_different(x[i]) and all_different(x[.., i]) for i in 1..6)",
    ),
    ("`x < y` over two million", "variables: {x: 1..2000000, y: 1..2000000}\nconstraints: x < y"),
]


def peer(name: str, data: Data) -> Result:
    command: list[object] = [sys.executable, PEERS / "counters.py", name, scratch("data.json", json.dumps(data))]
    seconds = []

    def read(output: Path) -> int:
        seconds.append(float(output.read_text().split()[-2]))
        return number(output)

    result = measure([command], read, limit=120)
    return Result(min(seconds, default=result.seconds), result.megabytes, result.answer)


def partial_tree(nodes: int, width: int, kept: float) -> list[list[int]]:
    """Each node joins a clique of earlier ones, and keeps a share of those edges. The nodes are then shuffled."""
    chance = random.Random(nodes)
    cliques, edges = [list(range(width))], [[a, b] for a in range(width) for b in range(a)]
    for node in range(width, nodes):
        clique = chance.choice(cliques)
        edges += [[other, node] for other in clique if chance.random() < kept]
        cliques += [[node, *clique[:at], *clique[at + 1 :]] for at in range(width)]
    names = chance.sample(range(1, nodes + 1), nodes)
    return [[names[a], names[b]] for a, b in edges]


def on_sparse_graphs() -> Iterator[tuple[str, Result, Result]]:
    """With one colour, a node has it or not, so the solutions are the independent sets."""
    for title, nodes, colours, edges in [
        ("3-colourings of a binary tree of 1,023", 1023, 3, [[node, node // 2] for node in range(2, 1024)]),
        ("5-colourings of a 3-tree of 300", 300, 5, partial_tree(300, 3, 1)),
        ("independent sets, 400 nodes of treewidth 8", 400, 1, partial_tree(400, 8, 0.4)),
    ]:
        domain, rule = ("bool", "not (x[a] and x[b])") if colours == 1 else (f"1..{colours}", "x[a] != x[b]")
        model = {
            "params": {"edges": edges},
            "variables": {"x": {"shape": [nodes], "domain": domain}},
            "constraints": f"all({rule} for a, b in edges)",
        }
        own = cmodel("count", scratch("graph.json", json.dumps(model)))
        yield title, own, peer("ganak_colourings", {"nodes": nodes, "colours": colours, "edges": edges})


def structure() -> Iterator[str]:
    yield "| count | cmodel | on two threads | peer | its time | cmodel ÷ peer | our MB | its MB |"
    yield "|---|--:|--:|---|--:|--:|--:|--:|"
    ratios = []
    for name, n, rule in ON_A_LATTICE:
        file = scratch("lattice.yaml", LATTICE + rule)
        one, two = (cmodel("count", file, f"-Dn={n}", jobs=jobs, limit=120) for jobs in (1, 2))
        theirs = peer(f"graphillion_{name}", {"n": n})
        agree(name, one, two, theirs)
        ratios.append(one.seconds / theirs.seconds)
        yield f"| {name} of {n}x{n} | {one} | {two} | Graphillion | {theirs} | {ratios[-1]:.2g} | {one.megabytes:.0f} | {theirs.megabytes:.0f} |"
    yield f"| those three, as a geometric mean | | | Graphillion | | {math.prod(ratios) ** (1 / len(ratios)):.2g} | | |"
    for title, own, theirs in on_sparse_graphs():
        agree(title, own, theirs)
        yield f"| {title} | {own} | | Ganak | {theirs} | {own.seconds / theirs.seconds:.2g} | {own.megabytes:.0f} | {theirs.megabytes:.0f} |"
    for title, text in OTHERS:
        own = cmodel("count", scratch("other.yaml", text))
        yield f"| {title} | {own} | | | | | {own.megabytes:.0f} | |"
