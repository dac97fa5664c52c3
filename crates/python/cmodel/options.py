"""The command's options, as keywords."""

import json
import os
from typing import Any, TypedDict

from . import _native
from .errors import InputError
from .values import plain

BACKENDS = _native.backends()


class Options(TypedDict, total=False):
    backend: str
    timeout: float | None
    verify: bool
    jobs: int
    memory: int
    up_to_symmetry: bool
    shard: tuple[int, int]
    shortest: bool
    cheapest: bool
    steps: int
    max_steps: int
    allow_repeats: bool


def is_whole(value: Any, least: int = 0, most: int = 2**64 - 1) -> bool:
    return type(value) is int and least <= value <= most


def fault(key: str, value: Any) -> str | None:
    """What the option must be, if it is not."""
    if key == "backend":
        return None if value in BACKENDS else f"one of {', '.join(BACKENDS)}"
    if key == "timeout":
        return None if type(value) in (int, float) and 0 <= value < 1e15 else "a number of seconds"
    if key == "shard":
        is_pair = isinstance(value, list) and len(value) == 2 and is_whole(value[1], 1, 10**6) and is_whole(value[0], 1, value[1])
        return None if is_pair else "a pair (k, n), with k from 1 to n"
    if key in ("jobs", "memory", "steps", "max_steps", "seed", "n"):
        least, most = int(key in ("jobs", "memory", "n")), 1024 if key == "jobs" else 2**64 - 1
        return None if is_whole(value, least, most) else f"a whole number from {least} to {most}"
    return None if isinstance(value, bool) else "True or False"


def checked(options: Options, **more: Any) -> str:
    if unknown := set(options) - set(Options.__annotations__):
        raise TypeError(f"there is no option `{min(unknown)}`; there are: {', '.join(Options.__annotations__)}")
    given = {"jobs": os.cpu_count() or 1}
    for key, value in {**options, **more}.items():
        if value is not None:
            given[key] = float(value) if key == "timeout" and isinstance(value, float) else plain(value)  # type: ignore[assignment]
            if wanted := fault(key, given[key]):
                raise InputError(f"`{key}` is {value!r}; write {wanted}")
    for a, b in (("shortest", "cheapest"), ("steps", "max_steps"), ("any", "shortest"), ("any", "cheapest")):
        if given.get(a, False) is not False and given.get(b, False) is not False:
            raise InputError(f"there is both `{a}` and `{b}`; keep one")
    return json.dumps(given)
