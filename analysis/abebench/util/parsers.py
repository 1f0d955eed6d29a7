"""Parsers for the values of parameters, as users type them."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from abebench.util.errors import InputError, unknown
from abebench.util.notation import parse_integer, parse_real, parse_size

Parser = Callable[[str], Any]
_N = TypeVar("_N", int, float)


def _within(
    parse: Callable[[str], _N], low: float, high: float, limits: str
) -> Callable[[str], _N]:
    def checked(text: str) -> _N:
        if not low <= (value := parse(text)) <= high:
            raise InputError(f"{text} is outside the limits, {limits}")
        return value

    return checked


def integer(low: int, high: int) -> Callable[[str], int]:
    return _within(parse_integer, low, high, f"{low} to {high}")


def real(low: float, high: float) -> Callable[[str], float]:
    return _within(parse_real, low, high, f"{low:g} to {high:g}")


def size_from(least: int) -> Callable[[str], int]:
    return _within(parse_size, least, 2**40, f"{least} B to 1024 GB")


def choice(*names: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in names:
            raise InputError(unknown("value", text, names))
        return text

    return parse


def or_auto(parse: Parser) -> Parser:
    return lambda text: text if text == "auto" else parse(text)


def parse_values(parsers: Mapping[str, Parser], given: Mapping[str, str]) -> dict[str, Any]:
    values = {}
    for key, text in given.items():
        if key not in parsers:
            raise InputError(unknown("parameter", key, parsers), key)
        try:
            values[key] = parsers[key](text)
        except InputError as error:
            raise InputError(f"{key}: {error}", key) from None
    return values
