"""Fits a + b x^p to values that are claimed to grow linearly. docs/method.md gives the rule."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from abebench.stats.intervals import Estimate
from abebench.util.notation import number

_MOST_EXPONENT = 6


def _ends(value: Estimate) -> tuple[float, float]:
    if value.low is None or value.high is None:
        return value.value, value.value
    return value.low, value.high


@dataclass(frozen=True)
class Fault:
    text: str
    certain: bool  # Whether it holds wherever in their intervals the values lie.


class Growth:
    """A series of values at rising x. Errors are relative, or the largest value would decide."""

    def __init__(self, xs: Sequence[float], values: Sequence[Estimate]) -> None:
        self._xs, self._values = xs, values
        self._ys = [value.value for value in values]
        least = min((abs(y) for y in self._ys if y), default=1)
        self._scales = [max(abs(y), least) for y in self._ys]
        self._weights = [scale**-2 for scale in self._scales]

    def _dot(self, a: Sequence[float], b: Sequence[float]) -> float:
        return math.fsum(w * s * t for w, s, t in zip(self._weights, a, b, strict=True))

    def _centred(self, values: Sequence[float]) -> list[float]:
        mean = self._dot(values, [1] * len(values)) / sum(self._weights)
        return [value - mean for value in values]

    def _powers(self, exponent: float) -> list[float]:
        return [(x / self._xs[-1]) ** exponent for x in self._xs]

    def _fit(self, ys: Sequence[float], exponent: float) -> tuple[float, list[float]]:
        """Returns the slope b of the best a + b x^p, and what that leaves of each value."""
        powers, ys = self._centred(self._powers(exponent)), self._centred(ys)
        slope = self._dot(powers, ys) / self._dot(powers, powers)
        return slope, [y - slope * power for y, power in zip(ys, powers, strict=True)]

    def _best_exponent(self) -> float:
        def error(exponent: float) -> float:
            _, rest = self._fit(self._ys, exponent)
            return self._dot(rest, rest)

        rough = min((i / 10 for i in range(1, 10 * _MOST_EXPONENT)), key=error)
        return min((round(rough + i / 200, 3) for i in range(-19, 21)), key=error)

    def exponent(self) -> Estimate:
        """Fits the exponent. The values' intervals shift it, and those shifts add as squares."""
        if min(self._ys) == max(self._ys):
            return Estimate(0.0)
        best = self._best_exponent()
        slope, _ = self._fit(self._ys, best)
        # The curve's derivative by its exponent, less what a and b could make up for.
        turn = [slope * t * math.log(t) / best if t else 0 for t in self._powers(best)]
        _, turn = self._fit(turn, best)
        size = self._dot(turn, turn) or math.ulp(0)
        shifts = [
            weight * t * (end - value.value) / size
            for weight, t, value in zip(self._weights, turn, self._values, strict=True)
            for end in _ends(value)
        ]
        if all(value.low is None for value in self._values):
            return Estimate(best)
        down = math.hypot(*(shift for shift in shifts if shift < 0))
        up = math.hypot(*(shift for shift in shifts if shift > 0))
        return Estimate(best, max(best - down, 0), min(best + up, _MOST_EXPONENT))

    def fault(self, share: float) -> Fault | None:
        """Says why the values are on no rising line. Each may miss it by that share of itself."""
        first, last = _ends(self._values[0]), _ends(self._values[-1])
        if last[0] <= first[1]:
            return Fault("the last value is not above the first", last[1] <= first[0])
        _, rest = self._fit(self._ys, 1)
        faults = []
        for x, value, miss, scale in zip(self._xs, self._values, rest, self._scales, strict=True):
            if abs(miss) > share * scale:
                line, (low, high) = value.value - miss, _ends(value)
                text = f"at {x:.12g} we get {number(value.value)}, and the line has {number(line)}"
                faults.append(Fault(text, max(low - line, line - high) > share * scale))
        return max(faults, key=lambda each: each.certain, default=None)
