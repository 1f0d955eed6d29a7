"""Parsers for the values of parameters, as users type them."""

from collections.abc import Callable, Mapping
from typing import Any

from abebench.util.errors import InputError, unknown
from abebench.util.notation import parse_integer, parse_real, parse_size

Parser = Callable[[str], Any]


def integer(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        value = parse_integer(text)
        if not low <= value <= high:
            raise InputError(f"{text} is outside the limits, {low} to {high}")
        return value

    return parse


def real(low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        value = parse_real(text)
        if not low <= value <= high:
            raise InputError(f"{text} is outside the limits, {low:g} to {high:g}")
        return value

    return parse


def size_from(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not least <= (value := parse_size(text)) <= 2**40:
            raise InputError(f"{text} is outside the limits, {least} B to 1024 GB")
        return value

    return parse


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
