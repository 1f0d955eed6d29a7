"""Finds quiet cores for a launch, pins it to them, and watches them while it runs."""

import contextlib
import itertools
import os
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from abebench.measuring.timing.conditions import read_setting
from abebench.measuring.timing.probe import Reading, average, look
from abebench.measuring.timing.quiet import floor_of, is_quiet, slowdown

# A core that has been idle runs at a lower clock until it has worked for about this long.
_WARM_UP_S = 0.03
_FIRST_TRIED = 8
_WANTED_AWAY = 0.5  # Another program that is offered the core takes far longer than our looks.


def _physical_first(cores: set[int]) -> list[int]:
    """Sorts one thread of each physical core before any sibling, so that a job gets whole cores."""
    taken: dict[str, int] = {}

    def rank(core: int) -> int:
        siblings = read_setting(f"cpu{core}/topology/thread_siblings_list") or str(core)
        taken[siblings] = taken.get(siblings, 0) + 1
        return taken[siblings]

    return sorted(sorted(cores, reverse=True), key=rank)  # Core 0 takes the most interrupts.


def read_core(core: int) -> Reading:
    """Moves the calling thread there. It offers the core to others, to see whether any want it."""
    os.sched_setaffinity(0, {core})
    processor, start, looks = time.thread_time(), time.perf_counter(), []
    for _ in range(5):
        os.sched_yield()
        looks.append(look())
    away = 1 - (time.thread_time() - processor) / (time.perf_counter() - start)
    return Reading(median(r.probe_ns for r in looks), median(r.chain_ns for r in looks), away)


class Cores:
    """Chooses cores. Within its `with`, the calling thread and its children stay on them.

    Staying keeps the core from going idle between launches.
    """

    def __init__(self) -> None:
        self.allowed = _physical_first(os.sched_getaffinity(0))
        self._order = list(self.allowed)
        self.seen: list[Reading] = []

    @property
    def tried_first(self) -> list[int]:
        return self.allowed[:_FIRST_TRIED]

    def __enter__(self) -> "Cores":
        return self

    def __exit__(self, *_: object) -> None:
        os.sched_setaffinity(0, self.allowed)

    def _settle(self, core: int, floor: Reading | None, spin_s: float) -> Reading:
        """Keeps a core busy until it reads as quiet, or the time is up."""
        end = time.monotonic() + spin_s
        reading = read_core(core)
        while not (floor and is_quiet(reading, floor)) and time.monotonic() < end:
            reading = read_core(core)
        self.seen.append(reading)
        return reading

    def survey(self, seconds: float) -> None:
        """Passes the time in looking at several cores, which teaches what a quiet one reads."""
        end = time.monotonic() + seconds
        for core in itertools.cycle(reversed(self._order[:_FIRST_TRIED])):
            if time.monotonic() >= end:
                return
            self._settle(core, None, _WARM_UP_S)

    def choose(
        self, count: int, wait_s: float, free_will_do: bool = False
    ) -> tuple[list[int], Reading]:
        """Moves to quiet cores, or the calmest seen in time. Also returns their worst reading.

        With `free_will_do`, it is enough that no other program wants them.
        """
        floor = floor_of(self.seen) if self.seen else None
        end, tried = time.monotonic() + wait_s, []
        while True:
            cores = self._order[:count]
            spin_s = _WARM_UP_S if wait_s > 0 and not free_will_do else 0
            readings = [self._settle(core, floor, spin_s) for core in reversed(cores)]
            usual = floor or floor_of(readings)
            slowed, worst = max((slowdown(reading, usual), reading) for reading in readings)
            free = all(reading.away <= _WANTED_AWAY for reading in readings)
            if (free and free_will_do) or all(is_quiet(reading, usual) for reading in readings):
                break
            tried.append((slowed, self._order, worst))
            # Only the latest readings still say anything.
            latest = tried[-min(len(self._order), _FIRST_TRIED) :]
            if time.monotonic() >= end and (len(tried) > 1 or count >= len(self._order)):
                _, self._order, worst = min(latest)
                break
            self._order = self._order[1:] + self._order[:1]
        os.sched_setaffinity(0, self._order[:count])
        return sorted(self._order[:count]), worst


class Watch:
    """The harness's readings around one launch."""

    def __init__(self, cores: Sequence[int], before: Reading, within: bool) -> None:
        """Starts watching. `within` adds looks during the launch, for a driver with no probe."""
        self.within, self._cores, self._looks = within, cores, [before]
        self._start, self._harness_s, self._queued_s = time.monotonic(), time.process_time(), 0.0

    def running(self) -> None:
        os.sched_setaffinity(0, {self._cores[len(self._looks) % len(self._cores)]})
        self._looks.append(look())

    def ended(self, process: int) -> None:
        """Notes how long the driver waited for a core. Call it before the process is reaped."""
        with contextlib.suppress(OSError):  # Not every kernel keeps the figure.
            self._queued_s = int(Path(f"/proc/{process}/schedstat").read_text().split()[1]) / 1e9

    def finish(self) -> Reading:
        """Sums up the readings. The driver's wait for a core counts, unless we caused it."""
        waited_s = self._queued_s - (time.process_time() - self._harness_s)
        away = waited_s / (time.monotonic() - self._start)
        mean = average([*self._looks, read_core(self._cores[-1])])
        return Reading(round(mean.probe_ns), round(mean.chain_ns), round(max(away, 0), 3))
