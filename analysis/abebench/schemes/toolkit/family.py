"""What the toolkit's two descriptors share."""

from collections.abc import Callable

from abebench.errors import InputError
from abebench.notation import parse_size

DEFAULT_BYTES = 10 * 2**20


def size_from(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not least <= (value := parse_size(text)) <= 2**40:
            raise InputError(f"{text} is outside the limits, {least} B to 1024 GB")
        return value

    return parse
