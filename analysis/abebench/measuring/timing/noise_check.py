"""Watches the machine for a few seconds, to say how noisy it is and what would help."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from abebench.formats.record import Conditions
from abebench.measuring.timing.conditions import LoadMeter, describe_cores
from abebench.measuring.timing.cores import Cores
from abebench.measuring.timing.probe import Reading
from abebench.measuring.timing.quiet import AWAY_LIMIT, floor_of, is_quiet, is_shared

SURVEY_S = 5
_NOTABLE_SHARE = 0.1  # Of the looks.
_NOTABLE_STEAL = 0.01
_STEADY, _WORKABLE = 0.9, 0.3  # Shares of quiet looks.


@dataclass(frozen=True)
class NoiseCheck:
    readings: Sequence[Reading]
    conditions: Conditions

    @property
    def quiet_share(self) -> float:
        floor = floor_of(self.readings)
        return fmean(is_quiet(reading, floor) for reading in self.readings)

    @property
    def is_workable(self) -> bool:
        return self.quiet_share >= _WORKABLE

    def _slowdowns(self) -> list[float]:
        floor = floor_of(self.readings)
        return [r.probe_ns / floor.probe_ns for r in self.readings if is_shared(r, floor)]

    def summary(self) -> str:
        state = "high: expect unstable times"
        if self.is_workable:
            state = "low" if self.quiet_share >= _STEADY else "moderate: a run works around it"
        text = f"{state}. The cores were quiet in {self.quiet_share:.0%} of {SURVEY_S} s"
        if slowdowns := self._slowdowns():
            text += f", and {median(slowdowns):.1f} times slower when shared"
        load, steal = self.conditions["load"], self.conditions["steal"]
        return f"{text}. The load is {load:.1f}, and {steal:.1%} of the time was stolen."

    def advice(self) -> list[str]:
        seen, found = self.conditions, []
        slowed = len(self._slowdowns()) > _NOTABLE_SHARE * len(self.readings)
        if fmean(reading.away > AWAY_LIMIT for reading in self.readings) > _NOTABLE_SHARE:
            found.append(
                "Other programs want these cores. Stop them, or confine them with taskset."
            )
        if seen["governor"] not in (None, "performance"):
            found.append(
                f"The governor is {seen['governor']}, which varies the clock. As root, run "
                "`cpupower frequency-set -g performance`."
            )
        if seen["smt"]:
            found.append(
                "Cores have sibling threads (SMT). Keep the machine idle, or turn SMT off."
            )
        if seen["virtual"] and (slowed or seen["steal"] > _NOTABLE_STEAL):
            found.append(
                "The host of this virtual machine shares its cores. An instance with dedicated "
                "cores is steadier."
            )
        if self.quiet_share < _STEADY:
            found.append("A larger `patience_s` lets a run wait longer for quiet cores.")
        return found


def check_noise() -> NoiseCheck:
    load = LoadMeter()
    with Cores() as cores:
        cores.survey(SURVEY_S)
    return NoiseCheck(cores.seen, describe_cores(cores.allowed) | load.read())
