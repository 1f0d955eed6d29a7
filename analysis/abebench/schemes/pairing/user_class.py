"""The descriptor of a user's scheme that is a Python class, named FILE.py:CLASS."""

import functools
import re
from dataclasses import replace

from abebench.formats.names import PYTHON_IMPL
from abebench.schemes.base import Scheme
from abebench.schemes.foreign import no_model
from abebench.schemes.pairing.family import CURVE_SECURITY, cpabe_scheme


def split_name(name: str) -> tuple[str, str] | None:
    """Splits FILE.py:CLASS into the file and the class."""
    found = re.fullmatch(r"(.+\.py):(\w+)", name, re.IGNORECASE)
    return (found[1], found[2]) if found else None


@functools.cache
def class_scheme(name: str) -> Scheme:
    made = cpabe_scheme(name, "a user's own class", no_model)
    figures = replace(made.figures, counted=(*made.figures.counted, "hash_to_g2"))
    return replace(made, security=CURVE_SECURITY, impl=PYTHON_IMPL, figures=figures)
