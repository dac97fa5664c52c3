"""The searches that someone would write again for each puzzle."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

State = TypeVar("State", bound=Hashable)


def distance(start: State, moves: Callable[[State], Iterable[State]], is_goal: Callable[[State], bool]) -> int:
    """Breadth first. -1 if no goal can be reached."""
    seen = {start}
    layer = [start]
    steps = 0
    while layer:
        if any(map(is_goal, layer)):
            return steps
        layer = list({after for state in layer for after in moves(state)} - seen)
        seen.update(layer)
        steps += 1
    return -1


def distance_between(start: State, goal: State, moves: Callable[[State], Iterable[State]]) -> int:
    """Breadth first from both ends, for moves that can be undone."""
    seen = [{start}, {goal}]
    layers = [{start}, {goal}]
    steps = 0
    while all(layers):
        if layers[0] & layers[1]:
            return steps
        side = steps % 2
        layers[side] = {after for state in layers[side] for after in moves(state)} - seen[side]
        seen[side] |= layers[side]
        steps += 1
    return -1


def sequences(length: int, options: Callable[[list[int]], Iterable[int]], start: tuple[int, ...] = ()) -> Iterator[list[int]]:
    """Backtracking. `options` gives the values that may follow a beginning."""
    chosen = list(start)

    def extend() -> Iterator[list[int]]:
        if len(chosen) == length:
            yield chosen
            return
        for value in list(options(chosen)):
            chosen.append(value)
            yield from extend()
            chosen.pop()

    return extend()


def packings(cells: int, placements: list[set[int]]) -> Iterator[None]:
    """Fills the first empty cell each time. For each piece, `placements` has the sets of cells as bits."""
    by_first: list[list[tuple[int, int]]] = [[] for _ in range(cells)]
    for piece, masks in enumerate(placements):
        for mask in masks:
            by_first[(mask & -mask).bit_length() - 1].append((1 << piece, mask))

    def fill(board: int, used: int) -> Iterator[None]:
        first = (~board & (board + 1)).bit_length() - 1
        if first == cells:
            yield
            return
        for piece, mask in by_first[first]:
            if not (used & piece or board & mask):
                yield from fill(board | mask, used | piece)

    return fill(0, 0)


def total(found: Iterable[object]) -> int:
    return sum(1 for _ in found)


def exists(found: Iterable[object]) -> int:
    return int(any(True for _ in found))
