"""Each gives the number of solutions, the optimum, or 1 if all that is wanted is a solution."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, count, permutations, product
from math import isqrt, prod

from search import exists, packings, sequences, total


def is_square(number: int) -> bool:
    return isqrt(number) ** 2 == number


def knights_tour(n: int) -> int:
    jumps = [[b for b in range(n * n) if abs(a // n - b // n) * abs(a % n - b % n) == 2] for a in range(n * n)]

    def onward(square: int, path: list[int]) -> list[int]:
        return [other for other in jumps[square] if other not in path]

    return exists(sequences(n * n, lambda path: sorted(onward(path[-1], path), key=lambda to: len(onward(to, path))), (0,)))


def hidato(g: str) -> int:
    place = {int(sign): cell for cell, sign in enumerate(g.split()) if sign != "."}
    given = set(place.values())

    def apart(a: int, b: int) -> int:
        return max(abs(a // 10 - b // 10), abs(a % 10 - b % 10))

    near = [[b for b in range(100) if apart(a, b) == 1] for a in range(100)]

    def options(path: list[int]) -> list[int]:
        number = len(path) + 1
        target = min(known for known in place if known >= number)
        free = [cell for cell in near[path[-1]] if cell not in path and (cell not in given or number == target)]
        return [cell for cell in free if apart(cell, place[target]) <= target - number]

    return exists(sequences(100, options, (place[1],)))


def wordle(words: list[list[str]]) -> int:
    return len({tuple(word) for word in words if not {"c", "r", "n"} & set(word) and "a" in word and word[2] != "a" and word[4] == "e"})


def soma(piece: list[list[list[int]]]) -> int:
    frames = product(permutations(range(3)), product([1, -1], repeat=3))
    turns = [(axes, signs) for axes, signs in frames if (prod(signs) == 1) == (axes[1] == (axes[0] + 1) % 3)]

    def placements(cubes: list[list[int]]) -> Iterator[int]:
        for (axes, signs), at in product(turns, product(range(3), repeat=3)):
            cells = {tuple(at[d] + signs[d] * cube[axes[d]] for d in range(3)) for cube in cubes}
            if all(0 <= x < 3 for cell in cells for x in cell):
                yield sum(1 << (9 * x + 3 * y + z) for x, y, z in cells)

    return total(packings(27, [set(placements(cubes)) for cubes in piece]))


def wedding(like: list[list[int]]) -> int:
    @cache
    def best(left: frozenset[int]) -> int:
        tables = ((min(left), *others) for others in combinations(sorted(left)[1:], 3))
        return max((sum(like[a][b] for a, b in combinations(table, 2)) + best(left.difference(table)) for table in tables), default=0)

    return best(frozenset(range(len(like))))


def square_sums(n: int) -> int:
    partners = {a: [b for b in range(1, n + 1) if is_square(a + b)] for a in range(1, n + 1)}
    rows = sequences(n, lambda row: (b for b in partners[row[-1]] if b not in row), (1,))
    return exists(row for row in rows if is_square(row[-1] + 1))


def no_three_in_line(n: int) -> int:
    def options(columns: list[int]) -> Iterator[int]:
        row = len(columns) // 2
        pairs = list(combinations([(at // 2, column) for at, column in enumerate(columns)], 2))
        for column in range(columns[-1] + 1 if len(columns) % 2 else 0, n):
            if all((c - a) * (column - b) != (d - b) * (row - a) for (a, b), (c, d) in pairs):
                yield column

    return exists(sequences(2 * n, options))


def magic_hexagon(lines: list[list[int]]) -> int:
    """The rim comes first, so that lines are finished early."""
    order = [1, 2, 3, 7, 12, 16, 19, 18, 17, 13, 8, 4, 5, 6, 11, 15, 14, 9, 10]
    places = [sorted(order.index(cell) for cell in line) for line in lines]
    ending = [[line[:-1] for line in places if line[-1] == at] for at in range(19)]

    def options(chosen: list[int]) -> list[int]:
        wanted = {38 - sum(chosen[at] for at in line) for line in ending[len(chosen)]}
        return [value for value in wanted or range(1, 20) if len(wanted) < 2 and 0 < value < 20 and value not in chosen]

    return total(sequences(19, options))


def pandigital() -> int:
    return sum(sorted(f"{a}{b}{a * b}") == list("123456789") for a in range(1, 100) for b in range(100, 10000 // a + 1))


def self_describing(n: int) -> int:
    def options(chosen: list[int]) -> Iterator[int]:
        weight = sum(at * value for at, value in enumerate(chosen))
        return (value for value in range(min(n, n + 1 - sum(chosen))) if weight + len(chosen) * value <= n)

    return sum(all(row.count(at) == value for at, value in enumerate(row)) for row in sequences(n, options))


def five_queens(n: int) -> int:
    squares = list(product(range(n), repeat=2))
    reach = [sum(1 << (n * a + b) for a, b in squares if a == r or b == c or abs(a - r) == abs(b - c)) for r, c in squares]

    def can_cover(left: int, queens: int) -> bool:
        return not left or queens > 0 and any(can_cover(left & ~own, queens - 1) for own in reach if own & left & -left)

    return next(queens for queens in count() if can_cover(2 ** (n * n) - 1, queens))


def change(coin: list[int]) -> int:
    ways = [1] + [0] * 200
    for value in coin:
        for amount in range(value, 201):
            ways[amount] += ways[amount - value]
    return ways[200]


def schoolgirls() -> int:
    def options(girls: list[int]) -> list[int]:
        today = girls[len(girls) // 15 * 15 :]
        row = girls[len(girls) // 3 * 3 :]
        free = [girl for girl in range(15) if girl not in today]
        if not row:
            return free[:1]
        met = {girl for at in range(0, len(girls), 3) if set(row) & set(girls[at : at + 3]) for girl in girls[at : at + 3]}
        return [girl for girl in free if girl > row[-1] and girl not in met]

    return exists(sequences(105, options))


def four_cubes(colour: list[list[int]], opposite: list[int]) -> int:
    sides = [(a, a ^ 1, b, b ^ 1) for a in range(6) for b in range(6) if b not in (a, opposite[a] - 1)]

    def options(chosen: list[int]) -> Iterator[int]:
        shown = {(side, colour[cube][face]) for cube, way in enumerate(chosen) for side, face in enumerate(sides[way])}
        return (way for way, faces in enumerate(sides) if not shown & set(enumerate(colour[len(chosen)][face] for face in faces)))

    return total(sequences(4, options))


def narrow_box(piece: list[list[list[int]]]) -> int:
    def placements(squares: list[list[int]]) -> Iterator[int]:
        for top, left, down, across, side in product(range(3), range(20), [1, -1], [1, -1], [0, 1]):
            cells = [(top + down * square[side], left + across * square[1 - side]) for square in squares]
            if all(0 <= r < 3 and 0 <= c < 20 for r, c in cells):
                yield sum(1 << (3 * c + r) for r, c in cells)

    return exists(packings(60, [set(placements(squares)) for squares in piece]))


def progressions(n: int) -> int:
    def options(colours: list[int]) -> set[int]:
        return {0, 1, 2} - {colours[-d] for d in range(1, len(colours) // 2 + 1) if colours[-d] == colours[-2 * d]}

    return total(sequences(n, options))


def euler_brick() -> int:
    for c in count(1):
        edges = [a for a in range(1, c) if is_square(a * a + c * c)]
        if any(is_square(a * a + b * b) for a, b in combinations(edges, 2)):
            return c
    raise AssertionError


def graceful(edges: list[list[int]]) -> int:
    def is_fit(labels: list[int]) -> bool:
        differences = [abs(labels[a - 1] - labels[b - 1]) for a, b in edges if max(a, b) <= len(labels)]
        return len(set(differences)) == len(differences)

    return exists(sequences(10, lambda labels: (label for label in range(16) if label not in labels and is_fit([*labels, label]))))


def de_bruijn() -> int:
    paths = sequences(32, lambda runs: {2 * runs[-1] % 32, 2 * runs[-1] % 32 + 1}.difference(runs), (0,))
    return sum(runs[-1] == 16 for runs in paths)
