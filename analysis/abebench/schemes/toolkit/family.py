"""What the toolkit's two descriptors share."""

from collections.abc import Callable

from abebench.errors import InputError
from abebench.notation import parse_size
from abebench.schemes.bibtex import entry

PAPER = entry(
    "inproceedings",
    "fan2019gpu",
    title="GPU Acceleration of Ciphertext-Policy Attribute-Based Encryption",
    author="Fan and Zhang and Shan and Yu and Jiang",
    booktitle="SNPD",
    year=2019,
)
DEFAULT_BYTES = 10 * 2**20


def size_from(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not least <= (value := parse_size(text)) <= 2**40:
            raise InputError(f"{text} is outside the limits, {least} B to 1024 GB")
        return value

    return parse
