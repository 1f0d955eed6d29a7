"""The constraints of the re-encryption paper: Eq. 3 and Eqs. 5 to 8."""

import math
from dataclasses import dataclass

from abebench.schemes.pre.noise import Setting

ASSURANCE = 9  # alpha: a Gaussian is taken as bounded by sigma sqrt(alpha).


@dataclass(frozen=True)
class Reading:
    """How the formulas are read. The paper's tables need both departures, which it omits."""

    drop_e: bool  # Leave Euler's number out of Eq. 3.
    round_up: bool  # Take k = ceil(log2 q) + 1, where the text has floor.


READINGS = {"paper": Reading(True, True), "printed": Reading(False, False)}


def _bound(s: Setting, q: float, reading: Reading) -> float:
    b_e = s.sigma * math.sqrt(ASSURANCE)
    digits = (2.0**s.r - 1) * (math.floor(math.log2(q) / s.r) + 1)
    if not s.ntru:  # Eq. 8; with no hops, Eq. 7.
        return 2 * math.sqrt(s.n) * s.p * b_e * (3 * b_e + s.hops * digits)
    b_k = s.key_sigma(q, reading.drop_e) * math.sqrt(ASSURANCE)
    one_hop = 4 * s.p**2 * s.n * b_k * b_e * (s.p * b_k + digits)  # Eq. 5.
    return one_hop * math.pow(math.sqrt(s.n) * (s.p * b_k + 1), s.hops - 1)  # Eq. 6.


def least_modulus(s: Setting, reading: Reading) -> float | None:
    """Finds the least real q above the correctness bound, or None if that outgrows any q."""
    q = 2.0
    while (bound := _bound(s, q, reading)) > q * (1 + 1e-12):
        if bound > 2.0**400:
            return None
        q = bound
    return q


def least_bits(s: Setting, reading: Reading) -> int | None:
    q = least_modulus(s, reading)
    return (math.ceil if reading.round_up else math.floor)(math.log2(q)) + 1 if q else None
