"""The harness's own look at a core, for choosing one and for drivers that do not probe.

It needs no compiler. impl/abebench/core/probe.h has the same pair of loops for C++.
"""

import binascii
import hashlib
from collections.abc import Callable, Sequence
from statistics import fmean
from time import perf_counter_ns
from typing import NamedTuple

_BLOCK, _HALF_BLOCK = bytes(4096), bytes(2048)


class Reading(NamedTuple):
    """What else happened on a core. Nothing in it depends on how long the timed work took."""

    probe_ns: float  # Rises when a sibling thread takes issue slots, or the clock falls.
    chain_ns: float  # Follows the clock, and hardly feels a sibling.
    away: float = 0  # The share of the time in which the work was ready to run, and had no core.

    @property
    def contention(self) -> float:
        """The probe's time over the chain's, which only a sibling raises, at any clock rate."""
        return self.probe_ns / self.chain_ns


def _fastest(loop: Callable[[], object]) -> int:
    """Times the fastest of three runs, since an interrupt or a cold cache says nothing."""

    def once() -> int:
        start = perf_counter_ns()
        loop()
        return max(perf_counter_ns() - start, 1)

    return min(once(), once(), once())


def look() -> Reading:
    """Probes this thread's core. SHA-512 fills its issue slots; a CRC waits for each byte."""
    return Reading(
        _fastest(lambda: hashlib.sha512(_BLOCK)), _fastest(lambda: binascii.crc_hqx(_HALF_BLOCK, 0))
    )


def average(readings: Sequence[Reading]) -> Reading:
    return Reading(*map(fmean, zip(*readings, strict=True)))
