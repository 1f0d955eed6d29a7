"""What `abebench run` shows while Snakemake works: one progress display, and our own messages."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from datetime import timedelta
from pathlib import Path
from typing import IO

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Column

from abebench.measuring.launch.container import EVENTS
from abebench.workflow.events import Event, Reader

_LOOK_EVERY_S = 1  # Seldom, since a look may disturb a sample.
_LINE_EVERY_S = 30  # Where there is no terminal to redraw.


class Forecast:
    """The estimate of what is left, corrected by how fast this run has gone."""

    def __init__(self, jobs_s: Mapping[str, float]) -> None:
        self._jobs_s, self._start = jobs_s, time.monotonic()
        self._shares: dict[str, float] = {}
        self._started: dict[str, float] = {}
        self.doing = "Starting"

    def note(self, event: Event) -> None:
        job = event["job"]
        self._started.setdefault(job, time.monotonic())
        self._shares[job] = max(event["share"], self._shares.get(job, 0))
        if event["share"] < 1:
            self.doing = event["text"]

    def _done_s(self, job: str, seconds: float) -> float:
        """A job that does not say how far it is, such as a build, goes by the clock."""
        if share := self._shares.get(job, 0):
            return share * seconds
        now = time.monotonic()
        return min(now - self._started.get(job, now), 0.9 * seconds)

    def times_s(self) -> tuple[float, float]:
        """Gone, and left. The pace counts for more as more is done."""
        gone, whole = time.monotonic() - self._start, sum(self._jobs_s.values())
        done = sum(self._done_s(job, seconds) for job, seconds in self._jobs_s.items())
        prior = 0.2 * whole + 5
        return gone, (whole - done) * (gone + prior) / (done + prior)


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds))).removeprefix("0:")


class Display:
    def __init__(self, terminal: IO[str], events: Path, jobs_s: Mapping[str, float]) -> None:
        self._console = Console(
            file=terminal, markup=False, highlight=False, emoji=False, soft_wrap=True
        )
        self._reader, self._forecast = Reader(events), Forecast(jobs_s)
        self._last_line = time.monotonic()
        self.told_an_error = False

    def _take_events(self) -> None:
        for event in self._reader.new_events():
            if "tell" in event:
                self._console.print(event["tell"])
                self.told_an_error |= event["tell"].startswith("error:")
            else:
                self._forecast.note(event)

    def run_until(self, stop: threading.Event) -> None:
        doing = Column(no_wrap=True, overflow="ellipsis", ratio=1)
        progress = Progress(
            BarColumn(bar_width=20),
            TextColumn("{task.fields[times]}"),
            TextColumn("{task.description}", markup=False, table_column=doing),
            console=self._console,
            auto_refresh=False,
            transient=True,
            expand=True,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not self._console.is_interactive,
        )
        with progress:
            task = progress.add_task("Starting", total=1, times="")
            while not stop.wait(_LOOK_EVERY_S):
                self._take_events()
                gone, left = self._forecast.times_s()
                times, text = f"{_clock(gone)}, about {_clock(left)} left", self._forecast.doing
                progress.update(
                    task,
                    completed=gone / (gone + left),
                    description=text,
                    times=times,
                    refresh=True,
                )
                if progress.disable and time.monotonic() - self._last_line > _LINE_EVERY_S:
                    self._last_line = time.monotonic()
                    self._console.print(f"{times}: {text}")
        self._take_events()


@contextlib.contextmanager
def _output_to(log: Path) -> Iterator[IO[str]]:
    """Of this process and its children. Gives what was stderr."""
    log.parent.mkdir(parents=True, exist_ok=True)
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    sys.stdout.flush()
    with log.open("a") as file:
        for stream in saved:
            os.dup2(file.fileno(), stream)
    try:
        with open(
            saved[2], "w", encoding=sys.stderr.encoding, errors="replace", closefd=False
        ) as terminal:
            yield terminal
    finally:
        sys.stdout.flush()
        for stream, copy in saved.items():
            os.dup2(copy, stream)
            os.close(copy)


@contextlib.contextmanager
def watching(log: Path, jobs_s: Mapping[str, float]) -> Iterator[Display]:
    """Within it, all other output goes to the log. `jobs_s` has the estimate for each job."""
    events, stop = log.with_name(f".events-{os.getpid()}"), threading.Event()
    with _output_to(log) as terminal:
        events.write_text("")
        os.environ[EVENTS] = str(events)
        display = Display(terminal, events, jobs_s)
        thread = threading.Thread(target=display.run_until, args=[stop], daemon=True)
        thread.start()
        try:
            yield display
        finally:
            stop.set()
            thread.join()
            del os.environ[EVENTS]
            events.unlink(missing_ok=True)
