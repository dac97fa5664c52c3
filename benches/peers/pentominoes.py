"""Counts the tilings of 6x10 by the twelve pentominoes, with the dancing-cells package xcover."""

from itertools import product

from xcover import covers

PIECES = [".##/##./.#.", "#####", "####/#...", "###./..##", "###/##.", "###/.#./.#."]
PIECES += ["#.#/###", "#../#../###", "#../##./.##", ".#./###/.#.", "####/.#..", "##./.#./.##"]
BOARD = set(product(range(6), range(10)))


def placements(drawing: str) -> set[frozenset[tuple[int, int]]]:
    cells = [(r, c) for r, row in enumerate(drawing.split("/")) for c, mark in enumerate(row) if mark == "#"]
    images = [[(a * cell[k], b * cell[1 - k]) for cell in cells] for a, b, k in product((1, -1), (1, -1), (0, 1))]
    shifted = {frozenset((r + down, c + right) for r, c in image) for image in images for down, right in product(range(-5, 15), repeat=2)}
    return {placement for placement in shifted if placement <= BOARD}


options = [[piece, *map(str, placement)] for piece in PIECES for placement in placements(piece)]
print(sum(1 for _ in covers(options)))
