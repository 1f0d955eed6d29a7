"""A key's attributes. A number stands for the intervals that hold it."""

from collections.abc import Iterator

from abebench.policy.tokens import Tokens

MAX_ATTRIBUTES = 16384


def _holding(value: int, bits: int) -> list[tuple[int, int]]:
    aligned = [(value >> i << i, value | (1 << i) - 1) for i in range(bits)]
    return aligned + [(1 << i, (1 << bits) - 1) for i in (8, 16, 32) if value >> i]


def _attribute(name: str, bits: int, low: int, high: int) -> str:
    return f"{name}#{bits}={low}..{high}"


def intervals(name: str, bits: int, low: int, high: int) -> Iterator[str]:
    """Covers `low` to `high`, each time by the longest interval that fits."""
    to_the_end = high == (1 << bits) - 1
    while low <= high:
        limit = min(high, 255) if to_the_end and low == 0 else high
        end = max(last for first, last in _holding(low, bits) if first == low and last <= limit)
        yield _attribute(name, bits, low, end)
        low = end + 1


def parse_attributes(text: str) -> set[str]:
    """Parses a list with commas between. Raises InputError, with the column of the fault."""
    tokens, found = Tokens(text), set[str]()
    values: dict[str, tuple[int, int]] = {}
    while not found or tokens.skip(","):
        start, name = tokens.start, tokens.name()
        if tokens.skip("=") or tokens.skip("=="):
            value, bits = tokens.number()
            if values.setdefault(name, (value, bits)) != (value, bits):
                raise tokens.error(f"'{name}' has another value already", start)
            found.update(_attribute(name, bits, *ends) for ends in _holding(value, bits))
        else:
            found.add(name)
        if len(found) > MAX_ATTRIBUTES:
            raise tokens.error(f"there are more than {MAX_ATTRIBUTES} attributes", start)
    if tokens.current:
        raise tokens.error("expected ',' or the end")
    return found
