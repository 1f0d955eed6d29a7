"""The lattice papers' measure of security, the root Hermite factor, and today's estimate."""

import math
from collections.abc import Callable

from abebench.schemes.base import Formula, Params
from abebench.security.estimator import COST_MODELS, Attack, ring_lwe

MAX_ROOT_HERMITE = 1.006


def root_hermite(n: int, q: float, sigma: float) -> float:
    """Against Ring-LWE: Eq. 4 of the re-encryption paper, solved for delta."""
    return math.pow(q / sigma, 1 / (4 * n))


def sis_root_hermite(n: int, k: int, norm: float) -> float:
    """To find a solution this short: Eq. 2 of the trapdoor paper, solved for delta."""
    return math.pow(2, (math.log2(norm) / 2) ** 2 / (n * k))


def _of_attack(unit: str, figure: Callable[[Attack], float]) -> Formula:
    def compute(params: Params) -> float:
        q = int(params["q"]) if params["solver"] == "default" else 2 ** params["k"]
        attack = ring_lwe(params["n"], q, params["sigma"])
        return figure(attack) if attack else math.inf

    return Formula(unit, compute)


def _bits(model: str) -> Formula:
    return _of_attack("bits", lambda attack: attack.bits(model))


LWE_FORMULAS = {
    "beta": _of_attack("", lambda attack: attack.beta),
    "bkz_delta": _of_attack("", lambda attack: attack.delta),
    **{f"{model}_bits": _bits(model) for model in COST_MODELS},
}
