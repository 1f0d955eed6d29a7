"""The errors that users see as one line, with no traceback."""

import difflib
from collections.abc import Iterable


class InputError(Exception):
    """Reports bad input. `key` is the parameter at fault, so that a config can name its line."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key


class NoSolutionError(InputError):
    """Reports valid parameters that no ring satisfies: a dash in a formula table."""


class JobError(Exception):
    """A build or a driver did not do its work."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Words the error for a name that is not one of `known`, with the nearest if any is near."""
    choices = sorted(known)
    near = difflib.get_close_matches(name.lower(), choices, n=1)
    hint = f"did you mean '{near[0]}'?" if near else f"choose from {', '.join(choices)}"
    return f"unknown {kind} '{name}'; {hint}"
