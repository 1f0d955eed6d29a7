"""Progress on stderr: one rewritten line on a terminal, or a line every few seconds."""

import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

FORECAST = "ABEBENCH_FORECAST"  # Set while `abebench run` shows the progress of its steps.
_INTERVAL_S, _FORECAST_INTERVAL_S, _REDRAW_S = 5, 30, 1


class Partway(str):
    """A message that also says what share of the work is done, and how long its step may last."""

    share: float
    seconds: float

    def __new__(cls, text: str, share: float, seconds: float) -> "Partway":
        message = super().__new__(cls, text)
        message.share, message.seconds = share, seconds
        return message


def _on_terminal() -> bool:
    return os.isatty(2) and os.environ.get("TERM") != "dumb"


def _rewrite_line(text: str) -> None:
    text = text[: shutil.get_terminal_size().columns - 1]
    print(f"\r\x1b[K{text}", end="", file=sys.__stderr__, flush=True)


def clear_line() -> None:
    if _on_terminal():
        _rewrite_line("")


@contextmanager
def show_progress(title: str, in_place: bool = False) -> Iterator[Callable[[str], None]]:
    """Gives a function that shows a message. Steps share the terminal, and so are not in place."""
    last = time.monotonic()

    def update(message: str) -> None:
        nonlocal last
        if in_place and _on_terminal():
            _rewrite_line(f"{title}: {message}")
        elif time.monotonic() - last >= _INTERVAL_S:
            last = time.monotonic()
            print(f"{title}: {message}", file=sys.stderr, flush=True)

    try:
        yield update
    finally:
        if in_place:
            clear_line()


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds))).removeprefix("0:")


@dataclass
class Forecast:
    """Shows the time that a run has left: its estimate, corrected by how fast it has gone."""

    stages_s: dict[str, float]
    start: float  # By time.time().
    _shown: float = 0

    def pass_on(self) -> None:
        """Lets the measuring step draw the line itself, between its launches."""
        os.environ[FORECAST] = json.dumps([self.stages_s, self.start])

    @classmethod
    def inherited(cls) -> Self | None:
        return cls(*json.loads(os.environ[FORECAST])) if FORECAST in os.environ else None

    def left_s(self, done_s: float) -> float:
        """Scales what is left of the estimate by the pace, which counts more as more is done."""
        whole_s = sum(self.stages_s.values())
        prior_s = 0.2 * whole_s + 5
        pace = (time.time() - self.start + prior_s) / (done_s + prior_s)
        return max(whole_s - done_s, 0) * pace

    def show(self, done_s: float, text: str, step_s: float = 0) -> None:
        """Shows a step. A log gets a line now and then, and before a step that would silence it."""
        now = time.time()
        line = f"{_clock(now - self.start)}, about {_clock(self.left_s(done_s))} left: {text}"
        if _on_terminal():
            _rewrite_line(line)
        elif now + step_s - max(self._shown, self.start) > _FORECAST_INTERVAL_S:
            self._shown = now
            print(line, file=sys.__stderr__, flush=True)

    def measuring(self) -> Callable[[str], None]:
        """Gives the measuring step's function for progress, which comes after all the checks."""
        before_s = self.stages_s.get("build", 0) + self.stages_s.get("verify", 0)
        share = drawn = 0.0

        def update(message: str) -> None:
            nonlocal share, drawn
            share = max(share, getattr(message, "share", 0))
            # Drawing costs a terminal work, so a step is left out if it will be over soon.
            if time.monotonic() + getattr(message, "seconds", 0) - drawn > _REDRAW_S:
                drawn = time.monotonic()
                self.show(before_s + share * self.stages_s.get("measure", 0), message)

        return update
