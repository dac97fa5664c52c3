"""Python's values as JSON, and back. NumPy and pandas are known only by what their objects can do."""

import json
import math
import sys
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any


def moment_text(value: date | time | timedelta) -> str:
    """Seconds are kept, so that the model can refuse them."""
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        text = f"{'-' if value < timedelta(0) else ''}{int(minutes) // 60:02}:{int(minutes) % 60:02}"
        return f"{text}:{seconds:09.6f}" if seconds else text
    if not isinstance(value, (datetime, time)):
        return value.isoformat()
    if value.tzinfo is not None:
        raise TypeError("a model has no time zones; give the local time, as by `.replace(tzinfo=None)`")
    # pandas has no other type for a date.
    if isinstance(value, datetime) and hasattr(value, "to_pydatetime") and value.time() == time():
        return value.date().isoformat()
    return value.isoformat(timespec="auto" if value.second or value.microsecond else "minutes").replace("T", " ")


def plain(value: Any) -> Any:
    """With only what JSON has, and `Decimal` for a number that is not whole."""
    if value is None or isinstance(value, (str, int)):
        return value
    if type(value).__name__ in ("NAType", "NaTType") or isinstance(value, (float, Decimal)) and math.isnan(value):
        return None
    if isinstance(value, (float, Decimal)) and math.isinf(value):
        raise TypeError("infinity can't be a value of a model; use a large number")
    if isinstance(value, float):
        # What lies beyond 15 digits is the noise of binary arithmetic.
        return int(value) if value.is_integer() else Decimal(f"{value:.15g}")
    if isinstance(value, Decimal):
        return value
    if isinstance(value, (date, time, timedelta)):
        return moment_text(value)
    if isinstance(value, Mapping):
        return {key_text(key): plain(item) for key, item in value.items()}
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return plain(frame(value))
    if hasattr(value, "index") and hasattr(value, "to_dict") and is_named(value.index):
        return plain(value.to_dict())
    if hasattr(value, "tolist"):
        if getattr(getattr(value, "dtype", None), "kind", "") in ("M", "m") and not hasattr(value, "to_numpy"):
            # In nanoseconds, NumPy would give integers.
            is_date = value.dtype.kind == "M" and bool(((value.astype("M8[D]") == value) | (value != value)).all())
            value = value.astype("M8[D]" if is_date else f"{value.dtype.kind}8[us]")
        return plain(value.tolist())
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [plain(item) for item in (sorted(value) if isinstance(value, (set, frozenset)) else value)]
    raise TypeError(f"a {type(value).__name__} can't be a value of a model; use numbers, text, dates, times, lists and dicts")


def key_text(key: Any) -> str:
    return moment_text(key) if isinstance(key, (date, time, timedelta)) else str(key)


def is_named(labels: Iterable[Any]) -> bool:
    return any(isinstance(label, (str, date, time)) for label in labels)


def frame(table: Any) -> Any:
    """With named rows it is a mapping, with named columns a table, and with neither a matrix."""
    if getattr(table.index, "name", None) is not None:
        table = table.reset_index()
    rows = table.to_dict("records") if is_named(table.columns) else [list(row) for row in table.itertuples(index=False)]
    return dict(zip(table.index, rows)) if is_named(table.index) else rows


def one_line(value: Any) -> str:
    """`json` can't write a `Decimal` with its own digits."""
    try:
        return json.dumps(value, ensure_ascii=False)
    except TypeError:
        if isinstance(value, Decimal):
            return format(value, "f")
        if isinstance(value, list):
            return "[" + ", ".join(map(one_line, value)) + "]"
        return "{" + ", ".join(f"{one_line(key)}: {one_line(item)}" for key, item in value.items()) + "}"


def to_json(value: Any) -> str:
    """With a line for each entry, so that a message can show the one at fault."""
    value = plain(value)
    if not isinstance(value, dict):
        return one_line(value)

    def lines(item: Any) -> str:
        if isinstance(item, list) and any(isinstance(part, (list, dict, str)) for part in item):
            return "[\n  " + ",\n  ".join(one_line(part) for part in item) + "]"
        return one_line(item)

    return "{" + ",\n ".join(f"{one_line(key)}: {lines(item)}" for key, item in value.items()) + "}"


def amount(text: str) -> Any:
    """A number, a date or a time as cmodel prints it. A time outside one day is a `timedelta`."""
    if " " in text:
        return datetime.fromisoformat(text)
    if ":" in text:
        hours, minutes = map(int, text.lstrip("-").split(":"))
        if text.startswith("-"):
            return -timedelta(hours=hours, minutes=minutes)
        return time(hours, minutes) if hours < 24 else timedelta(hours=hours, minutes=minutes)
    if "-" in text[1:]:
        return date.fromisoformat(text)
    return Decimal(text) if "." in text else int(text)


def from_json(text: str) -> Any:
    def untagged(entries: dict[str, Any]) -> Any:
        return amount(entries["$moment"]) if list(entries) == ["$moment"] else entries

    return json.loads(text, parse_float=Decimal, object_hook=untagged if '"$moment"' in text else None)


def integer(digits: str) -> int:
    """Python's own `int` refuses long numbers."""
    if len(digits) <= getattr(sys.int_info, "str_digits_check_threshold", 640):
        return int(digits)
    half = len(digits) // 2
    return int(integer(digits[:-half]) * 10**half + integer(digits[-half:]))
