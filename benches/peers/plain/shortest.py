"""Each gives the length of a shortest plan, or -1."""

from collections.abc import Iterator
from itertools import product

from search import distance, distance_between

Row = tuple[int, ...]


def klotski(h: list[int], w: list[int]) -> int:
    def mask(r: int, c: int, rows: int, columns: int) -> int:
        return sum(1 << (4 * (r + i) + c + j) for i in range(rows) for j in range(columns))

    masks: dict[Row, int] = {(a, b, r, c): mask(r, c, a, b) for a in (1, 2) for b in (1, 2) for r in range(6 - a) for c in range(5 - b)}

    def moves(blocks: frozenset[Row]) -> Iterator[frozenset[Row]]:
        taken = sum(masks[block] for block in blocks)
        for block in blocks:
            a, b, r, c = block
            for moved in ((a, b, r + 1, c), (a, b, r - 1, c), (a, b, r, c + 1), (a, b, r, c - 1)):
                if moved in masks and not masks[moved] & (taken - masks[block]):
                    yield blocks - {block} | {moved}

    start: frozenset[Row] = frozenset(zip(h, w, [0, 0, 0, 2, 2, 2, 3, 3, 4, 4], [1, 0, 3, 0, 3, 1, 1, 2, 0, 3], strict=True))
    return distance(start, moves, lambda blocks: (2, 2, 3, 1) in blocks)


def water_sort(level: list[list[int]]) -> int:
    def moves(tubes: tuple[Row, ...]) -> Iterator[tuple[Row, ...]]:
        for (i, a), (j, b) in product(enumerate(tubes), repeat=2):
            if i != j and a and len(b) < 4 and (not b or a[-1] == b[-1]):
                while a and len(b) < 4 and a[-1] == tubes[i][-1]:
                    a, b = a[:-1], b + a[-1:]
                yield tuple(sorted([a, b, *(tube for k, tube in enumerate(tubes) if k not in (i, j))]))

    start = tuple(sorted(tuple(filter(None, tube)) for tube in level))
    return distance(start, moves, lambda tubes: all(tube == tube[:1] * 4 for tube in tubes))


def pancakes(stack: list[int]) -> int:
    return distance_between(tuple(stack), tuple(sorted(stack)), lambda p: (p[:k][::-1] + p[k:] for k in range(2, len(p) + 1)))


def couples() -> int:
    """A bank is its number of whole couples, of husbands alone, and of wives alone."""

    def is_safe(pairs: int, husbands: int, wives: int) -> bool:
        return wives == 0 or pairs + husbands == 0

    def moves(state: Row) -> Iterator[Row]:
        pairs, husbands, wives, side = state
        for both, he, she, lone_he, lone_she in product(range(3), range(5), range(5), range(5), range(5)):
            if 0 < 2 * both + he + she + lone_he + lone_she <= 4 and both + he + she <= pairs and lone_he <= husbands and lone_she <= wives:
                left = (pairs - both - he - she, husbands - lone_he + she, wives - lone_she + he)
                across = (10 - sum(left), left[2], left[1])
                if is_safe(*left) and is_safe(*across) and is_safe(both, he + lone_he, she + lone_she):
                    yield (*across, 1 - side)

    start: Row = (10, 0, 0, 0)
    return distance(start, moves, lambda state: state == (10, 0, 0, 1))


def lights_out() -> int:
    """Each choice of presses in the first row decides the rest."""
    counts = []
    for presses in range(32):
        above = 0
        count = 0
        for _ in range(5):
            count += presses.bit_count()
            above, presses = presses, 31 ^ above ^ (presses ^ presses << 1 ^ presses >> 1) & 31
        counts += [count] * (presses == 0)
    return min(counts)


def triangle_solitaire(n: int) -> int:
    holes = {(r, c) for r in range(n) for c in range(r + 1)}
    ways = [(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)]
    lines = [[(r + k * dr, c + k * dc) for k in range(3)] for r, c in holes for dr, dc in ways]
    jumps = [[1 << (n * r + c) for r, c in line] for line in lines if line[2] in holes]
    start = sum(1 << (n * r + c) for r, c in holes) - 1
    return distance(start, lambda pegs: (pegs ^ a ^ b ^ c for a, b, c in jumps if pegs & (a | b | c) == a | b), lambda pegs: pegs.bit_count() == 1)


def frogs(n: int) -> int:
    def moves(stones: str) -> Iterator[str]:
        gap = stones.index(".")
        for at, animal in ((gap - 2, "f"), (gap - 1, "f"), (gap + 1, "t"), (gap + 2, "t")):
            if 0 <= at < len(stones) and stones[at] == animal:
                moved = stones.replace(".", animal)
                yield moved[:at] + "." + moved[at + 1 :]

    return distance("f" * n + "." + "t" * n, moves, lambda stones: stones == "t" * n + "." + "f" * n)


def traffic_jam(is_across: list[bool], lane: list[int], size: list[int], first: list[int]) -> int:
    def mask(car: int, at: int) -> int:
        return sum(1 << (7 * lane[car] + k if is_across[car] else 7 * k + lane[car]) for k in range(at, at + size[car]))

    masks = [{at: mask(car, at) for at in range(1, 8 - size[car])} for car in range(len(lane))]

    def moves(places: Row) -> Iterator[Row]:
        taken = sum(own[at] for own, at in zip(masks, places, strict=True))
        for car, at in enumerate(places):
            for to in (at - 1, at + 1):
                if to in masks[car] and not masks[car][to] & (taken - masks[car][at]):
                    yield (*places[:car], to, *places[car + 1 :])

    return distance(tuple(first), moves, lambda places: places[0] == 5)


def oval_track(mixed: list[int]) -> int:
    n = len(mixed)
    turns = [[(k + 3 - (i - k) % n) % n if (i - k) % n < 4 else i for i in range(n)] for k in range(n)]
    return distance_between(tuple(mixed), tuple(sorted(mixed)), lambda discs: (tuple(discs[i] for i in turn) for turn in turns))


def six_knights() -> int:
    jumps = [(a, b) for a in range(12) for b in range(12) if abs(a // 3 - b // 3) * abs(a % 3 - b % 3) == 2]

    def moves(board: Row) -> Iterator[Row]:
        for a, b in jumps:
            if board[a] and not board[b]:
                moved = list(board)
                moved[a], moved[b] = 0, board[a]
                yield tuple(moved)

    start: Row = (1, 1, 1, 0, 0, 0, 0, 0, 0, 2, 2, 2)
    return distance(start, moves, lambda board: board == start[::-1])


def chinese_rings(n: int) -> int:
    return distance(2**n - 1, lambda on: [on ^ 1, (on ^ (on & -on) << 1) % 2**n], lambda on: on == 0)
