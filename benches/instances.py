"""The problems' data. Random instances have fixed seeds."""

import random
from itertools import combinations, groupby

from measure import Data

# Arto Inkala's puzzle of 2012.
HARD_SUDOKU = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"

FT06 = {
    "machine": [[3, 1, 2, 4, 6, 5], [2, 3, 5, 6, 1, 4], [3, 4, 6, 1, 2, 5], [2, 1, 3, 4, 5, 6], [3, 2, 5, 6, 1, 4], [2, 4, 6, 1, 5, 3]],
    "duration": [[1, 3, 6, 7, 3, 6], [8, 5, 10, 10, 10, 4], [5, 4, 8, 9, 1, 7], [5, 5, 5, 3, 8, 9], [9, 3, 5, 4, 3, 1], [3, 3, 9, 10, 4, 1]],
}

ROSTER = {"nights": 2, "wish": [[1, 6], [1, 7], [2, 6], [3, 6], [4, 1], [5, 3]]}


def board(rows: str, stock: dict[int, int]) -> Data:
    usable = [[int(cell == ".") for cell in row] for row in rows.split()]
    half = len(usable) // 2
    lever = [lever for lever in range(-half, half + 1) if lever or len(usable) % 2]
    return {"n": len(usable), "usable": usable, "lever": lever, "lift": list(stock), "stock": list(stock.values())}


def board_file(data: Data) -> str:
    rows = ["".join("#."[cell] for cell in row) for row in data["usable"]]
    return f"board: {rows}\nballoons: {dict(zip(data['lift'], data['stock']))}\n"


RIM = "..... .###. .###. .###. ....."
BOARDS = {
    "q1": board(RIM, {6: 2, 3: 2, 2: 3, 1: 1}),
    "q2": board("##### ....# ##..# #.#.# ###.#", {6: 2, 3: 4, 1: 3}),
    "q3": board(".... .##. .##. ....", {6: 1, 3: 2, 2: 2, 1: 6}),
    "lingo": board("#...# .#... ..... .#.## .#..#", {1: 2, 2: 3, 3: 4}),
    "ring": board(RIM, {6: 3, 3: 3, 2: 3, 1: 3}),
}


def open_board(n: int) -> Data:
    """Half full, with the lifts 6, 3, 2 and 1 about equally often."""
    balloons = n * n // 2
    return board(" ".join(["." * n] * n), {lift: (balloons + at) // 4 for at, lift in enumerate([6, 3, 2, 1])})


def small_sudoku(digits: str) -> Data:
    return {"box": 3, "clue": [[int(digit) for digit in digits[at : at + 9]] for at in range(0, 81, 9)]}


def large_sudoku() -> Data:
    chance = random.Random(1)
    rows, columns = ([4 * band + at for band in chance.sample(range(4), 4) for at in chance.sample(range(4), 4)] for _ in "rc")
    digits = chance.sample(range(1, 17), 16)
    return {"box": 4, "clue": [[digits[(4 * r + r // 4 + c) % 16] * (chance.random() < 0.38) for c in columns] for r in rows]}


def nonogram(n: int) -> Data:
    chance = random.Random(1)
    picture = [[chance.random() < 0.5 for _ in range(n)] for _ in range(n)]

    def clue(line: list[bool]) -> list[int]:
        return ([len(list(run)) for filled, run in groupby(line) if filled] + [0] * n)[: n // 2 + 1]

    return {"n": n, "rows": [clue(row) for row in picture], "columns": [clue(list(column)) for column in zip(*picture)]}


def job_shop(jobs: int, machines: int) -> Data:
    """With durations from 5 to 99, like Lawrence's instances."""
    chance = random.Random(1)
    order = [chance.sample(range(1, machines + 1), machines) for _ in range(jobs)]
    return {"machine": order, "duration": [[chance.randint(5, 99) for _ in job] for job in order]}


def knapsack(items: int) -> Data:
    chance = random.Random(1)
    weight = [chance.randint(10, 100) for _ in range(items)]
    return {"weight": weight, "value": [w + chance.randint(-9, 20) for w in weight], "capacity": sum(weight) // 2}


def queen_graph(n: int, colours: int) -> Data:
    pairs = combinations([divmod(square, n) for square in range(n * n)], 2)
    edges = [[r * n + c + 1, s * n + d + 1] for (r, c), (s, d) in pairs if r == s or c == d or abs(r - s) == abs(c - d)]
    return {"n": n * n, "k": colours, "edge": edges}
