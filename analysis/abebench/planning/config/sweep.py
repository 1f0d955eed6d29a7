"""Sweeps: a mapping whose values are scalars, lists or ranges stands for their product."""

import itertools
import math
import re
from collections.abc import Sequence
from typing import Any

from abebench.util.errors import InputError, unknown
from abebench.util.notation import Quoted, parse_integer, parse_number

MAX_POINTS = 2000
_RANGE_KEYS = ("from", "to", "step", "times")
_LIST_OR_NUMBER = re.compile(r"[1-9]\d{0,2}([, ][1-9]\d\d)+")


def too_many(count: int) -> InputError:
    return InputError(f"the sweep has {count:,} points, and the limit is {MAX_POINTS:,}")


def _range(spec: dict[str, Any]) -> list[str]:
    for key, value in spec.items():
        if key not in _RANGE_KEYS:
            raise InputError(unknown("key of a range", key, _RANGE_KEYS))
        if not isinstance(value, str):
            raise InputError(f"'{key}' must be a single number")
    if "from" not in spec or "to" not in spec or ("step" in spec and "times" in spec):
        raise InputError("a range has 'from', 'to', and at most one of 'step' and 'times'")
    start, stop = parse_number(spec["from"]), parse_number(spec["to"])
    step, factor = parse_number(spec.get("step", "1")), parse_integer(spec.get("times", "2"))
    if start > stop or step <= 0 or factor < 2 or ("times" in spec and start <= 0):
        raise InputError("a range must rise from 'from' to 'to'")
    if "times" in spec:
        growing = (start * factor**i for i in itertools.count())
        values = list(itertools.takewhile(lambda value: value <= stop, growing))
    else:
        count = (stop - start) // step + 1
        if count > MAX_POINTS:
            raise too_many(count)
        values = [start + i * step for i in range(count)]
    return [str(value if value.denominator == 1 else float(value)) for value in values]


def _axis(key: str, value: Any) -> Sequence[str]:
    if isinstance(value, dict):
        return _range(value)
    if isinstance(value, str):
        if key != "label" and not isinstance(value, Quoted) and _LIST_OR_NUMBER.fullmatch(value):
            parts = re.split("[, ]", value)
            raise InputError(
                f"'{value}' could be one number or several; "
                f"write {''.join(parts)} or [{', '.join(parts)}]"
            )
        ends = key != "label" and re.fullmatch(r"([^.]+)\.\.([^.]+)", value)
        return _range({"from": ends[1], "to": ends[2]}) if ends else [value]
    if not value and re.fullmatch(r"\d+", key):
        raise InputError("within braces a comma ends a value; put a list in square brackets")
    if not value:
        raise InputError("no value is given")
    if not all(isinstance(item, str) for item in value):
        raise InputError("a list must hold single values")
    for before, item in itertools.pairwise(value):
        if key != "label" and before.isdigit() and re.fullmatch(r"0\d\d", item):
            raise InputError(
                f"in a list, a comma separates values; write {before}{item} without one"
            )
    return list(dict.fromkeys(value))


def expand(sweep: dict[str, Any]) -> list[dict[str, str]]:
    """Lists a sweep's rows. The last key varies fastest."""
    axes = []
    for key, value in sweep.items():
        try:
            axes.append(_axis(key, value))
        except InputError as error:
            raise InputError(f"{key}: {error}", key) from None
    if (count := math.prod(map(len, axes))) > MAX_POINTS:
        raise too_many(count)
    return [dict(zip(sweep, values, strict=True)) for values in itertools.product(*axes)]
