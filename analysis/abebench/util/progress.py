"""Progress on stderr: one rewritten line on a terminal, or a line every few seconds."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_INTERVAL_S = 5


class Partway(str):
    """A message that also says what share of the work is done."""

    share: float

    def __new__(cls, text: str, share: float) -> "Partway":
        message = super().__new__(cls, text)
        message.share = share
        return message


@contextmanager
def show_progress(title: str, in_place: bool = False) -> Iterator[Callable[[str], None]]:
    """Workflow steps do not write in place, because they share the terminal."""
    last = time.monotonic()

    def update(message: str) -> None:
        nonlocal last
        if in_place and sys.stderr.isatty():
            print(f"\r\x1b[K{title}: {message}"[:84], end="", file=sys.stderr, flush=True)
        elif time.monotonic() - last >= _INTERVAL_S:
            last = time.monotonic()
            print(f"{title}: {message}", file=sys.stderr, flush=True)

    try:
        yield update
    finally:
        if in_place and sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
