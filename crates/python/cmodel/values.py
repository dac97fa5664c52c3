"""Python's values as JSON. NumPy and pandas are known only by what their objects can do."""

import json
import sys
from collections.abc import Iterable, Mapping
from typing import Any


def plain(value: Any) -> Any:
    if isinstance(value, float):
        return None if value != value else int(value) if value.is_integer() else str(value)
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return plain(frame(value))
    if hasattr(value, "index") and hasattr(value, "to_dict") and is_named(value.index):
        return plain(value.to_dict())
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [plain(item) for item in (sorted(value) if isinstance(value, (set, frozenset)) else value)]
    raise TypeError(f"a {type(value).__name__} can't be a value of a model; use numbers, text, lists and dicts")


def is_named(labels: Iterable[Any]) -> bool:
    return any(isinstance(label, str) for label in labels)


def frame(table: Any) -> Any:
    """With named rows it is a mapping, with named columns a table, and with neither a matrix."""
    if getattr(table.index, "name", None) is not None:
        table = table.reset_index()
    rows = table.to_dict("records") if is_named(table.columns) else table.values.tolist()
    return dict(zip(table.index, rows)) if is_named(table.index) else rows


def to_json(value: Any) -> str:
    """With a line for each entry, so that a message can show the one at fault."""
    value = plain(value)
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)

    def lines(item: Any) -> str:
        if isinstance(item, list) and any(isinstance(part, (list, dict, str)) for part in item):
            return "[\n  " + ",\n  ".join(json.dumps(part, ensure_ascii=False) for part in item) + "]"
        return json.dumps(item, ensure_ascii=False)

    return "{" + ",\n ".join(f"{json.dumps(key, ensure_ascii=False)}: {lines(item)}" for key, item in value.items()) + "}"


def integer(digits: str) -> int:
    """Python's own `int` refuses long numbers."""
    if len(digits) <= getattr(sys.int_info, "str_digits_check_threshold", 640):
        return int(digits)
    half = len(digits) // 2
    return int(integer(digits[:-half]) * 10**half + integer(digits[-half:]))
