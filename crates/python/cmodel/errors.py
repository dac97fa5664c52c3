"""What is raised in place of an answer."""

import json

from .values import integer


class Error(Exception):
    """Any error of cmodel's. Raised as it is, it is a fault in cmodel."""


class InputError(Error, ValueError):
    """The model, its data or an option is wrong. Its text shows the place, and says what to write instead."""

    file: str | None = None
    line: int | None = None
    column: int | None = None
    help: str | None = None


class Unknown(Error):
    """Time or memory ran out. There are `at_least` so many solutions."""

    at_least: int = 0


class Timeout(Unknown, TimeoutError):
    """The `timeout` has passed."""


class ModelWarning(UserWarning):
    """Something has a meaning, but probably not the intended one."""


def from_native(kind: str, message: str, place: str, at_least: str) -> Error:
    if kind == "invalid":
        invalid = InputError(message)
        if complaint := json.loads(place):
            vars(invalid).update({key: complaint[key] for key in ("file", "line", "column", "help")})
        return invalid
    if kind == "internal":
        return Error(message)
    unknown = Timeout("unknown: the time ran out") if kind == "timeout" else Unknown(message)
    unknown.at_least = integer(at_least)
    return unknown
