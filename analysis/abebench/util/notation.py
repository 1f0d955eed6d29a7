"""Numbers as people write them: 1024, 1,024, 2^10, 2**10, 1e3, 0x400, and formulas such as 2k."""

import ast
import functools
import math
import operator
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from abebench.util.errors import InputError

_GROUPED = re.compile(r"[1-9]\d{0,2}([, \u202f']\d{3})+(\.\d+)?")
_RANGE = re.compile(r"(\d[\d.,]*) *[-\u2013] *(\d[\d.,]*)")
_MAX_BITS = 1000
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}


class Quoted(str):
    """A text that a config gave in quotes. It is read as a number only where one is expected."""


def is_plain_text(text: str) -> bool:
    """Tells text from a number. Nobody writes 2024-10 or 3-1 for the difference."""
    return isinstance(text, Quoted) or bool(re.fullmatch(r"\d+(-\d+)+", text))


def _evaluate(node: ast.expr, source: str, names: Mapping[str, int], bits: int) -> Fraction:
    match node:
        case ast.Constant(value=int(value)) if not isinstance(value, bool):
            return Fraction(value)
        case ast.Constant(value=float(value)) if value == 0 or 1e-300 < value < 1e300:
            return Fraction(source[node.col_offset : node.end_col_offset] if value else 0)
        case ast.Name(id=name) if name in names:
            return Fraction(names[name])
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return _evaluate(operand, source, names, bits) * (
                -1 if isinstance(sign, ast.USub) else 1
            )
        case ast.BinOp(left=left, op=op, right=right):
            a, b = _evaluate(left, source, names, bits), _evaluate(right, source, names, bits)
            if type(op) in _ARITHMETIC:
                return Fraction(_ARITHMETIC[type(op)](a, b))
            if isinstance(op, ast.Pow) and b.denominator == 1:
                if abs(b) * (max(abs(a.numerator), a.denominator).bit_length() - 1) > 2 * bits:
                    raise OverflowError
                return a**b.numerator
    raise ValueError


def parse_number(
    text: str, names: Mapping[str, int] | None = None, bits: int = _MAX_BITS
) -> Fraction:
    """Refuses a value above 2^bits."""
    source = text.strip().replace("\u2212", "-")
    if _GROUPED.fullmatch(source):
        source = re.sub(r"[^\d.]", "", source)
    if re.fullmatch(r"0\d+", source):
        raise InputError(f"'{text}' is ambiguous; write it without the leading zero")
    if _RANGE.fullmatch(source):
        raise InputError(f"'{text}' could be a range or a difference; write a single number")
    source = source.replace("^", "**")
    if names:
        source = re.sub(r"(?<=\d)(?=[a-df-z(])", "*", source)
    try:
        if len(source) > 0.4 * bits:
            raise OverflowError
        value = _evaluate(ast.parse(source, mode="eval").body, source, names or {}, bits)
        if abs(value) > 2**bits:
            raise OverflowError
    except OverflowError:
        raise InputError(f"'{text[:40]}' is absurdly large") from None
    except (SyntaxError, ValueError, ZeroDivisionError, MemoryError, RecursionError):
        raise InputError(f"'{text}' is not a number") from None
    return value


def parse_integer(text: str, bits: int = _MAX_BITS) -> int:
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text.strip()):
        raise InputError(f"'{text}' is ambiguous; write a whole number without the dot")
    value = parse_number(text, bits=bits)
    if value.denominator != 1:
        raise InputError(f"'{text}' is not a whole number")
    return value.numerator


def parse_size(text: str) -> int:
    """Parses bytes, or a unit as in 10MB or 1.5 GiB. Either spelling is a power of 1024."""
    match = re.fullmatch(r"(.*[\d)])\s*(?:([KMG])i?B?|B)", text.strip(), re.IGNORECASE)
    if not match or "x" in text.lower():
        return parse_integer(text)
    unit = 1024 ** " KMG".index((match[2] or " ").upper())
    return round(parse_real(match[1]) * unit) if match[2] else parse_integer(match[1])


def parse_real(text: str) -> float:
    """Takes a decimal comma too, where it cannot be a thousands separator."""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text.strip()):
        raise InputError(f"'{text}' is ambiguous; write a decimal point, or leave out the comma")
    return float(parse_number(re.sub(r"^\s*(\d+),(\d+)\s*$", r"\1.\2", text)))


def to_json_integer(value: int) -> int | str:
    """Integers above 2^53 are decimal strings, which every JSON reader keeps exact."""
    return value if abs(value) <= 2**53 else str(value)


def printed_decimals(text: str) -> int:
    """Counts the decimal places to which a number was printed. A formula has none."""
    try:
        return max(-int(Decimal(re.sub(r"[, \u202f']", "", text)).as_tuple().exponent), 0)
    except (InvalidOperation, ValueError):
        return max(map(len, re.findall(r"\.(\d+)", text)), default=0)


def parse_printed(text: str, names: Mapping[str, int] | None = None) -> tuple[Fraction, Fraction]:
    """Bounds the values that round to a printed number, or into a range such as 15-17."""
    ends = found.groups() if (found := _RANGE.fullmatch(text)) else (text, text)
    low, high = (parse_number(end, names) for end in ends)
    if low > high:
        raise InputError(f"'{text}' could be a range or a difference; write a range from its least")
    half = Fraction(1, 2 * 10 ** max(map(printed_decimals, ends)))
    return low - half, high + half


@functools.lru_cache(maxsize=2**16)
def comparable(text: str) -> Fraction | str:
    """Gives one value to two spellings of a number, and to a text in either case."""
    try:
        return text if is_plain_text(str(text)) else parse_number(text)
    except InputError:
        return text.lower()


def distinct_numbers(texts: Sequence[str]) -> list[float] | None:
    """Parses the texts if each is a number of its own, as those on an axis must be."""
    try:
        numbers = [float(parse_number(text)) for text in texts]
    except InputError:
        return None
    return None if any(map(is_plain_text, texts)) or len(set(numbers)) < len(texts) else numbers


def number(value: float, decimals: int | None = None) -> str:
    """Writes three significant digits, unless `decimals` is given. Integers are exact."""
    if isinstance(value, int) or value == 0:
        return f"{value:.0f}"
    if decimals is None:
        decimals = max(2 - math.floor(math.log10(abs(value))), 0)
    return f"{math.nextafter(value, 2 * value):.{decimals}f}"  # Halves round up, as papers do.
