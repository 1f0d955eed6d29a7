"""The BKZ block size that breaks an LWE or SIS instance, and its cost. See docs/security.md.

A reduced basis is taken to follow the geometric series assumption. Logarithms are to base 2.
"""

import bisect
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

SECRETS = ("gaussian", "ternary", "binary", "uniform")
_SMALL_DEVIATIONS = {"ternary": math.sqrt(2 / 3), "binary": 1 / 2}  # About their means.
MIN_BETA = 40  # The model holds from about here. Such a block takes seconds.
_SIEVE_VECTORS = 0.2075  # A sieve's short vectors, in bits for each dimension.


@dataclass(frozen=True)
class CostModel:
    per_dimension: float
    with_overhead: bool

    def bits(self, beta: int, dimension: int) -> float:
        return self.per_dimension * beta + self.with_overhead * (16.4 + math.log2(8 * dimension))


COST_MODELS = {
    "core_svp": CostModel(0.292, False),
    "core_svp_quantum": CostModel(0.265, False),
    "bkz": CostModel(0.292, True),
    "bkz_quantum": CostModel(0.265, True),
}


@dataclass(frozen=True)
class Attack:
    beta: int
    dimension: int

    @property
    def delta(self) -> float:
        return math.pow(2, _log_delta(self.beta))

    def bits(self, model: str) -> float:
        return COST_MODELS[model].bits(self.beta, self.dimension)


def _log_delta(beta: int) -> float:
    """The root Hermite factor of BKZ, by Chen (2013)."""
    return math.log2((math.pi * beta) ** (1 / beta) * beta / (2 * math.pi * math.e)) / (
        2 * beta - 2
    )


def _least_block(
    log_volume: float, least: int, most: float, succeeds: Callable[[int, int], bool]
) -> Attack | None:
    """Each block size gets the dimension d, from least to most, at which d log(delta) +
    log_volume / d is smallest. None if no block within the lattice succeeds."""

    def dimension(beta: int) -> int:
        best = round(math.sqrt(max(log_volume, 0) / _log_delta(beta)))
        return int(min(max(best, least, beta), most))

    blocks = range(MIN_BETA, max(int(min(most, 4 * least)), MIN_BETA) + 1)
    index = bisect.bisect_left(blocks, True, key=lambda beta: succeeds(beta, dimension(beta)))
    return Attack(blocks[index], dimension(blocks[index])) if index < len(blocks) else None


@dataclass(frozen=True)
class Lwe:
    n: int
    q: int
    sigma: float
    secret: str = "gaussian"
    samples: float = math.inf

    @property
    def _usable(self) -> float:
        """It takes n samples to exchange a uniform secret for one as short as the error."""
        return max(self.samples - self.n * (self.secret == "uniform"), 0)

    @property
    def _log_modulus(self) -> float:
        """Of q, over the factor that scales a smaller secret up to the error's width."""
        scale = self.sigma / _SMALL_DEVIATIONS.get(self.secret, self.sigma)
        return math.log2(self.q) - math.log2(max(scale, 1))

    def primal(self) -> Attack | None:
        """Unique SVP in Kannan's embedding, by the condition of Alkim et al. (2016)."""
        log_q, log_sigma = math.log2(self.q), math.log2(self.sigma)
        lost = self.n * self._log_modulus + log_q - log_sigma  # From a volume of q^d.

        def succeeds(beta: int, d: int) -> bool:
            last_block = (2 * beta - d - 1) * _log_delta(beta) + log_q - lost / d
            return log_sigma + math.log2(beta) / 2 <= last_block

        return _least_block(lost, self.n + 2, self.n + self._usable + 1, succeeds)

    def dual(self) -> Attack | None:
        """Distinguishing, with all the short vectors of one sieve (Alkim et al., 2016)."""
        log_volume = self.n * self._log_modulus

        def succeeds(beta: int, d: int) -> bool:
            log_length = (d - 1) * _log_delta(beta) + log_volume / d
            log_tau = min(log_length + math.log2(self.sigma) - math.log2(self.q), 100)
            log_advantage = 2 - 2 * math.pi**2 * 4**log_tau / math.log(2)
            return bool(-2 * log_advantage <= _SIEVE_VECTORS * beta)

        return _least_block(log_volume, self.n + 1, self.n + self._usable, succeeds)


def sis(n: int, q: int, bound: float, columns: float = math.inf) -> Attack | None:
    """To find a solution of Euclidean length at most `bound`. From q on, that needs no work."""
    if bound >= q:
        return Attack(0, 1)
    log_volume = n * math.log2(q)

    def succeeds(beta: int, d: int) -> bool:
        return (d - 1) * _log_delta(beta) + log_volume / d <= math.log2(bound)

    return _least_block(log_volume, n + 1, columns, succeeds)


@functools.cache
def ring_lwe(n: int, q: int, sigma: float, secret: str = "gaussian") -> Attack | None:
    """The primal attack. Our schemes' secrets are as wide as the error, or uniform: the same."""
    return Lwe(n, q, sigma, secret).primal()


def is_overstretched(n: int, q: int) -> bool:
    """Past the fatigue point of NTRU with ternary keys (Ducas and van Woerden, 2021)."""
    return q > 0.004 * math.pow(n, 2.484)
