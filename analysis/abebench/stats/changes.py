"""Whether times that were taken on quiet cores have changed, with many compared at once.

docs/elsewhere.md describes the method. All sums here are over the logarithms of times.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median, variance

from abebench.stats.intervals import Estimate

FALSE_DISCOVERIES = 0.05
POWER = 0.9
_MEDIAN_ERROR = math.sqrt(math.pi / 2)  # Over that of a mean.
_BORROWED_DEGREES = 4  # What the runs' typical scatter weighs against a time's own.


@dataclass(frozen=True)
class Launches:
    """The launches of one operation in one run."""

    times_ns: Sequence[float]
    probes_ns: Sequence[float]  # What the probe read in each.
    probe: str  # Whose it was. Readings of different probes cannot be compared.
    disturbance: float = 1


@dataclass(frozen=True)
class Change:
    ratio: Estimate  # Of the medians. Its interval is that of the change on a steady machine.
    machine: float  # The probe's own ratio.
    explained: bool  # Whether the time moved for certain, but no further than the probe did.
    detectable: float  # The least slowdown, as a share, that is found with the chance POWER.
    shortfall: float  # With that chance, the ratio is below the true one by less than this factor.


def _logs(launches: Launches, per_probe: bool) -> list[float]:
    pairs = zip(launches.times_ns, launches.probes_ns, strict=True)
    return [math.log(time / probe if per_probe else time) for time, probe in pairs]


def _squares(sides: Sequence[list[float]]) -> float:
    return sum((len(side) - 1) * variance(side) for side in sides if len(side) > 1)


class _Pair:
    def __init__(self, before: Launches, after: Launches, same_machine: bool) -> None:
        self.shift = math.log(median(after.times_ns) / median(before.times_ns))
        self.degrees = len(before.times_ns) + len(after.times_ns) - 2
        self.weight = 1 / len(before.times_ns) + 1 / len(after.times_ns)
        comparable = same_machine and before.probe == after.probe
        # Most operations follow the clock rate, which then need not count as their scatter.
        sides = [_logs(before, comparable), _logs(after, comparable)]
        self.squares = _squares(sides)
        plain = _squares([_logs(before, per_probe=False), _logs(after, per_probe=False)])
        self.shift_error = _MEDIAN_ERROR * math.sqrt(plain / self.degrees * self.weight)
        scaled_shift = fmean(sides[1]) - fmean(sides[0])
        self.machine = median(after.probes_ns) / median(before.probes_ns) if comparable else 1
        # A time that had no quiet launch may have been slowed by more than the probe shows.
        self.doubt = math.log(after.disturbance)
        self.low = scaled_shift - self.doubt
        self.high = scaled_shift + math.log(before.disturbance)

    def error(self, typical: float) -> float:
        """Returns the standard error. It borrows, as few launches may scatter little by luck."""
        spread = (self.squares + _BORROWED_DEGREES * typical) / (self.degrees + _BORROWED_DEGREES)
        return math.sqrt(spread * self.weight)


def _student(degrees: Sequence[int], share: float) -> list[float]:
    from scipy.special import stdtrit  # Slow to import.

    return [float(stdtrit(each + _BORROWED_DEGREES, share)) for each in degrees]


def _margins(pairs: Sequence[_Pair], errors: Sequence[float]) -> list[float]:
    """Finds Benjamini and Yekutieli's intervals (2005), which widen with the comparisons.

    They leave out 1 for the times that the procedure of Benjamini and Hochberg (1995) selects.
    """
    found = len(pairs)
    while True:
        level = FALSE_DISCOVERIES * max(found, 1) / len(pairs)
        factors = _student([pair.degrees for pair in pairs], 1 - level / 2)
        margins = [factor * error for factor, error in zip(factors, errors, strict=True)]
        now = sum(p.low > m or p.high < -m for p, m in zip(pairs, margins, strict=True))
        if now == found:
            return margins
        found = now


def find_changes(sides: Sequence[tuple[Launches, Launches]], same_machine: bool) -> list[Change]:
    """Compares each distinct time, before and after. Each side needs two launches."""
    if not sides:
        return []
    pairs = [_Pair(before, after, same_machine) for before, after in sides]
    typical = median(pair.squares / pair.degrees for pair in pairs)
    errors = [pair.error(typical) for pair in pairs]
    leads = _student([pair.degrees for pair in pairs], POWER)
    changes = []
    for pair, error, margin, lead in zip(
        pairs, errors, _margins(pairs, errors), leads, strict=True
    ):
        low, high = min(pair.low - margin, pair.shift), max(pair.high + margin, pair.shift)
        change = Change(
            ratio=Estimate(math.exp(pair.shift), math.exp(low), math.exp(high)),
            machine=pair.machine,
            explained=abs(pair.shift) > margin and low <= 0 <= high,
            detectable=math.expm1(margin + pair.doubt + lead * error),
            shortfall=math.exp(lead * pair.shift_error),
        )
        changes.append(change)
    return changes
