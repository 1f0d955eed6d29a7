"""The BKZ block size that breaks an LWE or SIS instance, and its cost. See docs/security.md.

A reduced basis is taken to follow the geometric series assumption. Logarithms are to base 2.
An attack of None means that the model cannot tell, and never that the instance is secure.
"""

import bisect
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

SECRETS = ("gaussian", "ternary", "binary", "uniform")
_SMALL_DEVIATIONS = {"ternary": math.sqrt(2 / 3), "binary": 1 / 2}  # About their means.
_SMALL_ENTROPIES = {"ternary": math.log2(3), "binary": 1}
MIN_BETA = 40  # The model holds from about here. Such a block takes seconds.
_MAX_BETA = 2**40
_SIEVE_VECTORS = 0.2075  # A sieve's short vectors, in bits for each dimension.


@dataclass(frozen=True)
class CostModel:
    per_dimension: float
    with_overhead: bool
    per_guessed_bit: float = 1  # Grover's search halves it.

    def bits(self, beta: int, dimension: int) -> float:
        overhead = 16.4 + math.log2(8 * dimension) if self.with_overhead else 0
        return self.per_dimension * beta + overhead


COST_MODELS = {
    "core_svp": CostModel(0.292, False),
    "core_svp_quantum": CostModel(0.265, False, 0.5),
    "bkz": CostModel(0.292, True),
    "bkz_quantum": CostModel(0.265, True, 0.5),
}


@dataclass(frozen=True)
class Attack:
    beta: int
    dimension: int
    entropy: float = math.inf  # Of what an attacker could guess in place of reducing a basis.

    @property
    def delta(self) -> float:
        return math.pow(2, _log_delta(self.beta))

    def bits(self, model: str) -> float:
        """Returns the cost of the reduction, or that of guessing if it is lower."""
        costs = COST_MODELS[model]
        reduction = costs.bits(self.beta, self.dimension) if self.beta else 0
        return min(reduction, costs.per_guessed_bit * self.entropy)


def _log_delta(beta: int) -> float:
    """Returns the logarithm of BKZ's root Hermite factor, by Chen (2013)."""
    return math.log2((math.pi * beta) ** (1 / beta) * beta / (2 * math.pi * math.e)) / (
        2 * beta - 2
    )


def _least_block(
    log_volume: float, least: int, most: float, succeeds: Callable[[int, int], bool]
) -> Attack | None:
    """Finds the least block size that succeeds, or None if none within the lattice does.

    Each block size gets the dimension d, from least to most, at which d log(delta) +
    log_volume / d is smallest. A block far too large fails again, since it forces a larger d, so
    the search goes up in steps and bisects only the last of them.
    """

    def dimension(beta: int) -> int:
        best = round(math.sqrt(max(log_volume, 0) / _log_delta(beta)))
        return int(min(max(best, least, beta), most))

    def breaks(beta: int) -> bool:
        return succeeds(beta, dimension(beta))

    low, high, largest = MIN_BETA, MIN_BETA, int(min(most, _MAX_BETA))
    while not breaks(high):
        if high >= largest:
            return None
        low, high = high + 1, min(high + high // 4, largest)
    beta = low + bisect.bisect_left(range(low, high), True, key=breaks)
    return Attack(beta, dimension(beta))


def _gaussian_entropy(sigma: float) -> float:
    """Returns the entropy of a discrete Gaussian, in bits. A narrow one is nearly always 0."""
    if sigma >= 1:
        return math.log2(sigma) + math.log2(2 * math.pi * math.e) / 2
    weights = [math.exp(-(x**2) / (2 * sigma**2)) for x in range(-8, 9)]
    shares = [weight / sum(weights) for weight in weights]
    return -sum(share * math.log2(share) for share in shares if share)


@dataclass(frozen=True)
class Lwe:
    n: int
    q: int
    sigma: float
    secret: str = "gaussian"
    samples: float = math.inf

    @property
    def _usable(self) -> float:
        """The samples left after n have exchanged a uniform secret for a short one."""
        return max(self.samples - (self.n if self.secret == "uniform" else 0), 0)

    @property
    def _log_modulus(self) -> float:
        """The logarithm of q over the factor that scales a secret up to the error's width."""
        scale = self.sigma / _SMALL_DEVIATIONS.get(self.secret, self.sigma)
        return math.log2(self.q) - math.log2(max(scale, 1))

    def _or_guess(self, attack: Attack | None) -> Attack | None:
        """Caps an attack's cost by that of guessing a small secret, or n of the errors."""
        each = min(_gaussian_entropy(self.sigma), _SMALL_ENTROPIES.get(self.secret, math.inf))
        return attack and replace(attack, entropy=self.n * each)

    def primal(self) -> Attack | None:
        """Attacks by unique SVP in Kannan's embedding, as in Alkim et al. (2016)."""
        log_q, log_sigma = math.log2(self.q), math.log2(self.sigma)
        lost = self.n * self._log_modulus + log_q - log_sigma  # From a volume of q^d.

        def succeeds(beta: int, d: int) -> bool:
            last_block = (2 * beta - d - 1) * _log_delta(beta) + log_q - lost / d
            return log_sigma + math.log2(beta) / 2 <= last_block

        return self._or_guess(_least_block(lost, self.n + 2, self.n + self._usable + 1, succeeds))

    def dual(self) -> Attack | None:
        """Distinguishes, with all the short vectors of one sieve (Alkim et al., 2016)."""
        log_volume = self.n * self._log_modulus

        def succeeds(beta: int, d: int) -> bool:
            log_length = (d - 1) * _log_delta(beta) + log_volume / d
            log_tau = min(log_length + math.log2(self.sigma) - math.log2(self.q), 100)
            log_advantage = 2 - 2 * math.pi**2 * 4**log_tau / math.log(2)
            return bool(-2 * log_advantage <= _SIEVE_VECTORS * beta)

        return self._or_guess(_least_block(log_volume, self.n + 1, self.n + self._usable, succeeds))


def sis(n: int, q: int, bound: float, columns: float = math.inf) -> Attack | None:
    """Estimates finding a solution of Euclidean length up to `bound`. From q on, that is free."""
    if bound >= q:
        return Attack(0, 1)
    log_volume = n * math.log2(q)

    def succeeds(beta: int, d: int) -> bool:
        return (d - 1) * _log_delta(beta) + log_volume / d <= math.log2(bound)

    return _least_block(log_volume, n + 1, columns, succeeds)


@functools.cache
def ring_lwe(n: int, q: int, sigma: float, secret: str = "gaussian") -> Attack | None:
    """Estimates the primal attack. It is the same for Gaussian secrets and for uniform ones."""
    return Lwe(n, q, sigma, secret).primal()


def is_overstretched(n: int, q: int) -> bool:
    """Tells whether ternary NTRU is past its fatigue point (Ducas and van Woerden, 2021)."""
    return q > 0.004 * math.pow(n, 2.484)
