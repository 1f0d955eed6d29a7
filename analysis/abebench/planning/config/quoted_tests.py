"""Finds the source of the test that an erratum names as `test: FILE::NAME`."""

import re
from pathlib import Path

from abebench.util.errors import InputError
from abebench.util.files import read_text


def source_of_test(test: str, folder: Path) -> str:
    """Quotes a pytest function with its decorators, or a GoogleTest case."""
    file, _, name = test.partition("::")
    if not re.fullmatch(r"\w+", name):
        raise InputError(f"expected FILE::NAME, not '{test}'", "test")
    python = rf"(?:^@.*\n(?:[ )].*\n)*)*^def {name}\(.*\n(?:(?:[ )].*)?\n)*"
    cpp = rf"^\w*TEST\w*\(\w+, {name}\).*\n(?:(?: .*)?\n)*}}"
    if found := re.search(f"{python}|{cpp}", read_text(folder / file) + "\n", re.MULTILINE):
        return found[0].strip()
    raise InputError(f"{file} has no test '{name}'", "test")
