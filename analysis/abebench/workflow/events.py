"""What the steps of a run tell the command that shows its progress.

They are other processes, perhaps on other nodes, so they append lines to a file that it reads.
Under plain Snakemake there is no such file, and they print instead.
"""

import contextlib
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from abebench.measuring.launch.container import EVENTS
from abebench.util.progress import show_progress

Event = dict[str, Any]
_INTERVAL_S = 0.5


def is_watched() -> bool:
    return EVENTS in os.environ


def _send(**event: object) -> None:
    with contextlib.suppress(OSError), Path(os.environ[EVENTS]).open("a") as file:
        file.write(json.dumps(event) + "\n")


def tell(text: str) -> None:
    """A warning or an error for the user."""
    if is_watched():
        _send(tell=text)
    print(text, file=sys.stderr)


def report_share(job: str, share: float, text: str = "") -> None:
    if is_watched():
        _send(job=job, share=share, text=text)


@contextlib.contextmanager
def job_progress(job: str, title: str) -> Iterator[Callable[[str], None]]:
    """A message may say how much of the job is done, as a `Partway` does."""
    last = 0.0

    def update(message: str) -> None:
        nonlocal last
        printed(message)
        if time.monotonic() - last > _INTERVAL_S:
            last = time.monotonic()
            report_share(job, getattr(message, "share", 0), message)

    with show_progress(title) as printed:
        yield update


class Reader:
    def __init__(self, path: Path) -> None:
        self._path, self._offset = path, 0

    def new_events(self) -> Iterator[Event]:
        """On a shared disk, the lines of two nodes can collide. Those are passed over."""
        with contextlib.suppress(OSError), self._path.open("rb") as file:
            file.seek(self._offset)
            while (line := file.readline()).endswith(b"\n"):
                self._offset += len(line)
                with contextlib.suppress(ValueError):
                    yield json.loads(line)
