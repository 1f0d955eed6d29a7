"""The lattice papers' measure of security, the root Hermite factor, and today's estimate."""

import math
from collections.abc import Callable, Iterable
from operator import methodcaller

from abebench.formats.record import Params
from abebench.schemes.base import Formula, Rating, Security, Solve
from abebench.schemes.lattice.moduli import DEGREES
from abebench.security.estimator import COST_MODELS, MIN_BETA, Attack, ring_lwe

MAX_ROOT_HERMITE = 1.006
MODEL = "bkz"  # Of the costs in COST_MODELS.
_BASES = (2, *(4**i for i in range(1, 8)))


def root_hermite(n: int, q: float, sigma: float) -> float:
    """Solves Eq. 4 of the re-encryption paper for the delta that breaks Ring-LWE."""
    return math.pow(q / sigma, 1 / (4 * n))


def sis_root_hermite(n: int, k: int, norm: float) -> float:
    """Solves Eq. 2 of the trapdoor paper for the delta that finds a solution this short."""
    return math.pow(2, (math.log2(norm) / 2) ** 2 / (n * k))


def _of_attack(unit: str, figure: Callable[[Attack], float]) -> Formula:
    def compute(params: Params) -> float:
        q = int(params["q"]) if params["solver"] == "default" else 2 ** params["k"]
        attack = ring_lwe(params["n"], q, params["sigma"])
        return figure(attack) if attack else math.inf

    return Formula(unit, compute)


LWE_FORMULAS = {
    "beta": _of_attack("", lambda attack: attack.beta),
    "bkz_delta": _of_attack("", lambda attack: attack.delta),
    **{f"{name}_bits": _of_attack("bits", methodcaller("bits", name)) for name in COST_MODELS},
}


def ring_attack(params: Params, secret: str) -> Attack | None:
    return ring_lwe(params["n"], int(params["q"]), params["sigma"], secret)


def rate_attacks(*attacks: Attack | None, caveat: str = "") -> Rating:
    """Rates by the easiest attack. There is no level if the model cannot tell the cost of one."""
    known = [attack for attack in attacks if attack]
    if len(known) < len(attacks):
        return Rating(0, "no level is given: the estimator cannot tell", broken=True)
    easiest = min(known, key=lambda attack: attack.bits(MODEL))
    if easiest.beta == MIN_BETA:
        caveat = caveat or "the least block size that the estimator tries already breaks this"
    return Rating(easiest.bits(MODEL), caveat)


def rate_ring(params: Params, secret: str) -> Rating:
    return rate_attacks(ring_attack(params, secret))


def wider_bases(given: Params, _: Solve) -> list[Params]:
    """Offers wider bases, which shorten a row, and so may pay for a larger ring."""
    free = given.get("base", "auto") == "auto" and given.get("solver", "default") == "default"
    return [given | {"base": base} for base in _BASES] if free else [given]


def ring_security(
    rate: Callable[[Params, str], Rating] = rate_ring,
    variations: Callable[[Params, Solve], Iterable[Params]] = lambda given, _: [given],
    notion: str = "cpa",
    safe_notion: str = "",
) -> Security:
    return Security(rate, "n", DEGREES[4:], variations, notion, safe_notion)
