"""Chooses n and q by the bounds that really hold, or by those of the trapdoor paper."""

import math
from dataclasses import dataclass, replace

from abebench.formats.record import Params
from abebench.schemes.base import Resolved
from abebench.schemes.lattice import moduli
from abebench.schemes.lattice.failure import CCA_FAILURE_BITS, tail_bound
from abebench.schemes.lattice.security import MAX_ROOT_HERMITE, root_hermite, sis_root_hermite
from abebench.schemes.trapdoor.bounds import (
    COEFFICIENT_DEVIATIONS,
    INFERRED,
    MAX_SIGMA_S,
    Reading,
    Setting,
)
from abebench.util.errors import InputError, NoSolutionError

SOLVERS = ("default", "paper", "printed")
PAPER_DEGREE = 1024
# By n: the paper's moduli for signatures, and the widest that its Table I rates.
SIGNATURE_BITS = {512: 24, 1024: 27}
RATED_BITS = {512: 24, 1024: 39}
TABLE_SIGMA = 17  # The widest Gaussian that is drawn from a table, and so without rejection.
CCA_FAILURES = f"notion=cca must fail less than once in 2^{CCA_FAILURE_BITS}"


@dataclass(frozen=True)
class Solver:
    scheme: str
    setting: Setting
    name: str
    kind: str = "prime"
    cca: bool = False

    @classmethod
    def of(cls, scheme: str, params: Params) -> "Solver":
        n, k, attributes = (params.get(key, 0) for key in ("n", "k", "attributes"))
        setting = Setting(n, k, params["base"], params["sigma"], attributes, params.get("sigma_s"))
        kind, cca = params.get("modulus", "prime"), params.get("notion") == "cca"
        return cls(scheme, setting, params["solver"], kind, cca)

    def at(self, **fields: int | None) -> "Solver":
        return replace(self, setting=replace(self.setting, **fields))  # type: ignore[arg-type]

    @property
    def reading(self) -> Reading:
        return INFERRED[self.scheme] if self.name == "paper" else Reading()

    def is_correct(self, q: int) -> bool:
        """Tells whether q decrypts, or for signatures refuses what anyone can find."""
        s = self.setting
        if self.scheme == "gpv":
            # x + q e_1 always breaks the coefficients' bound; (0, h, 0, ...) but once in 2^64.
            spread = 2 * COEFFICIENT_DEVIATIONS * s.sigma_s * math.pow(2, 64 / s.n)
            return q > max(spread, s.norm_bound() if self.name == "default" else 0)
        if self.cca and tail_bound(s.noise(q)) + 1 >= q / 4:
            return False
        if self.name == "default":
            return s.noise(q).bound() + 1 < q / 4
        return 2.0**s.k > s.paper_modulus(self.reading)

    def modulus(self) -> moduli.Primes | None:
        """Finds the modulus of k bits that is correct, if there is one.

        Under notion=cca it may lie well above 2^(k-1). That spares another bit, which could take
        another digit or another word.
        """
        n, k = self.setting.n, self.setting.k
        if self.cca and self.kind == "prime":
            return next(((q,) for q in moduli.spaced_primes(n, k) if self.is_correct(q)), None)
        primes = moduli.find_primes(n, k, self.kind)
        return primes if primes and self.is_correct(math.prod(primes)) else None

    def least_bits(self) -> int | None:
        """Finds the least k that the correctness bound allows, within the ring's limits."""
        n = self.setting.n
        for k in range(max(n, self.setting.base).bit_length(), moduli.MAX_BITS[self.kind] + 1):
            # The first test spares the search for primes that are too small.
            if self.at(k=k).is_correct(2**k) and self.at(k=k).modulus():
                return k
        return None

    def delta(self) -> float:
        """Returns the root Hermite factor of the easier attack, at the modulus 2^(k-1)."""
        s = self.setting
        forgery = sis_root_hermite(s.n, s.k, s.norm_bound()) if self.scheme == "gpv" else 1
        return max(root_hermite(s.n, 2.0 ** (s.k - 1), s.sigma), forgery)

    def describe(self) -> str:
        s = self.setting
        attributes = f", attributes={s.attributes}" if s.attributes else ""
        return (f"n={s.n}, " if s.n else "") + f"base={s.base}{attributes}"


def _bits(solver: Solver, given: Params) -> int | None:
    if bits := moduli.given_bits(given):
        return bits
    least = solver.least_bits()
    if least and solver.scheme == "gpv" and solver.name != "default":
        return max(least, SIGNATURE_BITS.get(solver.setting.n, 0))
    return least


def _choose_ring(solver: Solver, given: Params) -> Solver:
    fixed = given.get("n", None if solver.name == "default" else PAPER_DEGREE)
    for n in [fixed] if fixed else moduli.DEGREES:
        k = _bits(solver.at(n=n), given)
        if k and (fixed or solver.at(n=n, k=k).delta() <= MAX_ROOT_HERMITE):
            return solver.at(n=n, k=k)
    raise NoSolutionError(f"no ring is correct and secure at {solver.describe()}", "base")


def require_samplable(s: Setting, q: int) -> None:
    if s.base >= q:
        raise InputError(f"base={s.base} must be below q={q}", "base")
    if s.sigma_s > MAX_SIGMA_S:
        message = f"sigma_s would be 2^{math.log2(s.sigma_s):.1f}, past the sampler's limit of 2^45"
        raise InputError(f"{message}; lower base or sigma", "base")
    if s.sigma_s < s.spread(1):
        raise InputError(
            f"sigma_s={s.sigma_s:g} is too small for a trapdoor at n={s.n}, k={s.k}, "
            f"base={s.base}; Eq. 1 gives {replace(s, given_sigma_s=None).sigma_s:.0f}",
            "sigma_s",
        )


def _remarks(solver: Solver, q: int) -> tuple[list[str], list[str]]:
    """Returns warnings and notes. Under notion=cca, a modulus that is too small is an error."""
    s, warnings, notes = solver.setting, [], []
    if not solver.is_correct(q):
        bound = "norm" if solver.scheme == "gpv" else "correctness"
        asks = f"asks for k={least}" if (least := solver.least_bits()) else "allows no k"
        short = f"k={s.k} is too small for {solver.describe()}; the {bound} bound {asks}"
        if solver.cca:
            raise NoSolutionError(f"{short}, since {CCA_FAILURES}", "k")
        warnings.append(short)
    elif solver.scheme == "gpv" and s.norm_bound() >= q:
        notes.append("the norm bound is above q, where SIS is trivial in the Euclidean norm")
    if solver.name != "default" and s.n in RATED_BITS:
        if s.k > RATED_BITS[s.n]:
            notes.append(f"the paper's Table 1 rates no k above {RATED_BITS[s.n]} at n={s.n}")
    elif solver.delta() > MAX_ROOT_HERMITE:
        warnings.append(
            f"n={s.n}, k={s.k} has a root Hermite factor of {solver.delta():.4f}, "
            f"above the {MAX_ROOT_HERMITE} that is counted as secure"
        )
    return warnings, notes


def solve(scheme: str, given: Params) -> Resolved:
    from abebench.schemes import SCHEMES  # The descriptors import this module.

    defaults = SCHEMES[scheme].defaults
    chosen: Params = {key: given.get(key, default) for key, default in defaults.items()}
    if "notion" in given:
        chosen["notion"] = given["notion"]
    if chosen.get("notion") == "cca" and chosen["sigma"] > TABLE_SIGMA:
        cause = "a wider error is drawn by rejection, whose time would show the secret coins"
        raise InputError(f"notion=cca needs sigma <= {TABLE_SIGMA}: {cause}", "sigma")
    if "wildcards" in chosen and chosen["wildcards"] > chosen["attributes"]:
        raise InputError(f"there are only {chosen['attributes']} attributes", "wildcards")

    solver = Solver.of(scheme, given | chosen | {"modulus": moduli.modulus_kind(given)})
    solver = _choose_ring(solver, given)
    s = solver.setting
    primes = moduli.given_primes({"k": s.k} | given, s.n)
    assert primes is not None
    if not given.keys() & {"q", "primes"}:
        primes = solver.modulus() or primes
    require_samplable(s, math.prod(primes))
    params = moduli.ring_params(s.n, primes) | chosen | {"sigma_s": s.sigma_s}
    return Resolved(params, *_remarks(solver, math.prod(primes)))
