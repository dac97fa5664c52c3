"""Ordinary models against Gecode, clingo and CP-SAT."""

import math
from collections.abc import Iterator

import instances
from measure import ROOT, Data, agree, clingo, gecode, python, solve

# The title, what is wanted, the peers' name for the model, and their data.
PROBLEMS: list[tuple[str, str, str, Data]] = [
    ("12 queens", "all", "queens", {"n": 12}),
    ("Latin squares of order 5", "all", "latin", {"n": 5}),
    ("Magic squares of order 4", "all", "magic", {"n": 4}),
    ("Costas arrays of order 10", "all", "costas", {"n": 10}),
    ("Langford 11", "all", "langford", {"n": 11}),
    ("Hard 9x9 sudoku", "one", "sudoku", instances.small_sudoku(instances.HARD_SUDOKU)),
    ("16x16 sudoku", "one", "sudoku", instances.large_sudoku()),
    ("50 queens", "one", "queens", {"n": 50}),
    ("25x25 nonogram", "one", "nonogram", instances.nonogram(25)),
    ("Golomb ruler of 9 marks", "best", "golomb", {"n": 9}),
    ("6x6 job shop", "best", "job_shop", instances.FT06),
    ("10x5 job shop", "best", "job_shop", instances.job_shop(10, 5)),
    ("Knapsack of 50 items", "best", "knapsack", instances.knapsack(50)),
    ("Nurse roster", "best", "roster", instances.ROSTER),
    ("10 pigeons in 9 holes", "one", "pigeons", {"n": 9}),
    ("6x6 queen graph in 6 colours", "one", "colouring", instances.queen_graph(6, 6)),
    ("8-puzzle, 20 moves", "one", "eight_puzzle", {"scrambled": [7, 2, 4, 5, 0, 6, 8, 3, 1], "steps": 20}),
]


def ours(problem: str, data: Data) -> tuple[str, Data]:
    """Our file, and the same data in its terms. We are not told the length of a plan."""
    file = f"benches/models/{problem}.yaml"
    renamed = {{"duration": "length"}.get(name, name): value for name, value in data.items() if name not in ("steps", "wish")}
    return file if (ROOT / file).exists() else f"models/{problem.replace('magic', 'magic_square')}.yaml", renamed


def plot(ratios: list[tuple[str, float]]) -> str:
    middle, per_decade, height = 470, 95, 22 * len(ratios) + 46
    parts = [f'<rect width="640" height="{height}" fill="#fff"/>']
    for power in range(-2, 2):
        x = middle + per_decade * power
        parts.append(f'<path d="M{x} 4V{height - 40}" stroke="{"#1f2933" if power == 0 else "#cbd2d9"}"/>')
        parts.append(f'<text x="{x}" y="{height - 26}" text-anchor="middle">{10**power:g}</text>')
    for row, (title, ratio) in enumerate(sorted(ratios, key=lambda pair: pair[1])):
        y, length = 6 + 22 * row, per_decade * math.log10(ratio)
        colour = "#1d4ed8" if ratio <= 1 else "#b91c1c"
        parts.append(f'<text x="6" y="{y + 12}">{title}</text>')
        parts.append(f'<rect x="{middle + min(length, 0):.0f}" y="{y}" width="{abs(length):.0f}" height="15" fill="{colour}"/>')
        parts.append(f'<text x="{middle + max(length, 0) + 5:.0f}" y="{y + 12}">{ratio:.2g}</text>')
    parts.append(f'<text x="420" y="{height - 8}" text-anchor="middle">our time over the fastest peer\'s; left is faster</text>')
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 {height}" width="640" font-family="sans-serif" font-size="13">'
    return "\n".join([head, *parts, "</svg>\n"])


def classics() -> Iterator[str]:
    yield "| problem | wanted | answer | cmodel | Gecode | clingo | CP-SAT | cmodel ÷ fastest peer | our MB | CP-SAT's MB |"
    yield "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|"
    ratios = []
    for title, wanted, problem, data in PROBLEMS:
        file, given = ours(problem, data)
        own = solve(file, wanted, data=given)
        peers = [gecode(problem, data, wanted), clingo(problem, data, wanted), python("cpsat.py", problem, data, wanted)]
        agree(title, own, *peers)
        ratio = own.seconds / min(peer.seconds for peer in peers)
        ratios.append((title, ratio))
        shown, memory = f"**{ratio:.2g}**" if ratio > 1 else f"{ratio:.2g}", f"{peers[2].megabytes:.0f}".replace("0", "", peers[2].answer is None)
        yield f"| {title} | {wanted} | {own.answer} | {own} | {' | '.join(map(str, peers))} | {shown} | {own.megabytes:.0f} | {memory} |"
    (ROOT / "docs/benchmarks.svg").write_text(plot(ratios), encoding="utf-8")
    mean = math.exp(sum(math.log(ratio) for _, ratio in ratios) / len(ratios))
    alone, shared = (solve("models/queens.yaml", "all", "-Dn=13", jobs=jobs) for jobs in (1, 2))
    agree("13 queens", alone, shared)
    yield f"\nGeometric mean of the ratios: **{mean:.2g}**. Worst: **{max(ratio for _, ratio in ratios):.2g}**."
    yield f"Two threads list 13 queens **{alone.seconds / shared.seconds:.2f}** times as fast as one ({shared} against {alone})."
