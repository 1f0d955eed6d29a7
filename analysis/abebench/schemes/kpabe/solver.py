"""Chooses the base, n and q by the noise model, or by the KP-ABE paper's estimates."""

import math
from dataclasses import dataclass, replace

from abebench import policy
from abebench.formats.record import Params
from abebench.schemes.base import Resolved
from abebench.schemes.kpabe import bounds
from abebench.schemes.kpabe.noise import Model, Shape, shape_of
from abebench.schemes.lattice import moduli
from abebench.schemes.lattice.failure import tail_bound
from abebench.schemes.lattice.security import MAX_ROOT_HERMITE, root_hermite
from abebench.schemes.trapdoor.bounds import MAX_SIGMA_S, SIGMA, Setting
from abebench.schemes.trapdoor.solver import CCA_FAILURES, require_samplable
from abebench.util.errors import InputError, NoSolutionError

MAX_ATTRIBUTES = 1024
BASES = [2**bits for bits in range(1, 31)]
MOST_IN_MEMORY = 2**29  # Bytes of a ciphertext's rows.
INSECURE = "the paper's own noise is insecure, and only for reproducing the paper"
DEFAULT_ATTRIBUTES = 2
DEFAULTS: Params = {
    "decomposition": "naf",
    "noise": "independent",
    "sigma": SIGMA,
    "solver": "default",
    "if_short": "fail",
}


@dataclass(frozen=True)
class Solver:
    s: Setting
    shape: Shape
    params: Params  # The choices that are not in the setting.

    @classmethod
    def of(cls, params: Params) -> "Solver":
        n, k, base = (params.get(key, 0) for key in ("n", "k", "base"))
        setting = Setting(n, k, base, params["sigma"], given_sigma_s=params.get("sigma_s"))
        return cls(setting, shape_of(params["attributes"], params.get("policy")), params)

    def at(self, **fields: int | None) -> "Solver":
        return replace(self, s=replace(self.s, **fields))  # type: ignore[arg-type]

    @property
    def binary(self) -> bool:
        return bool(self.params["decomposition"] == "binary")

    @property
    def cca(self) -> bool:
        return self.params.get("notion") == "cca"

    @property
    def delta(self) -> float:
        return root_hermite(self.s.n, 2.0 ** (self.s.k - 1), self.s.sigma)

    def model(self, q: int | None = None) -> Model:
        """Models the noise, by default at the modulus that k stands for, near enough."""
        q = q or 2 ** (self.s.k - 1) + 1
        return Model(self.s, q, self.shape, self.binary, self.params["noise"] == "paper")

    def shortfall_bits(self, q: int | None = None) -> float:
        """Returns the bits that q lacks. They are negative if it fails as seldom as it should."""
        model = self.model(q)
        noise = model.decryption()
        bound = tail_bound(model.tail()) if self.cca else noise.bound()
        return math.log2((bound + 1) / noise.limit)

    def fails_at_its_modulus(self) -> bool:
        """Asks the model again at the real q, whose digits can be larger than a power of two's."""
        wide = self.s.k > moduli.MAX_BITS["prime"]
        kind = str(self.params.get("modulus", "composite" if wide else "prime"))
        primes = moduli.find_primes(self.s.n, self.s.k, kind)
        return primes is not None and self.shortfall_bits(math.prod(primes)) >= 0

    def least_bits(self, limit: int) -> int | None:
        """Finds the least k that the noise model allows."""
        k = max(2 * self.s.n, self.s.base).bit_length() + 4
        while k <= limit:
            try:
                shortfall = self.at(k=k).shortfall_bits()
            except OverflowError:
                return None
            if shortfall < 0 and not (self.cca and self.at(k=k).fails_at_its_modulus()):
                return k
            k += max(1, int(min(shortfall, limit)))
        return None

    def estimated_bits(self, limit: int) -> int | None:
        """Finds the least k by Eqs. 13 and 14. Under notion=cca, the noise model may raise it."""
        s, printed = self.s, self.params["solver"] == "printed"
        fixed = (self.shape.depth, s.sigma, self.params["bias"], self.binary, printed)
        least = self.least_bits(limit) if self.cca else 2
        every = range(least, limit + 1) if least else ()
        return next((k for k in every if bounds.is_correct(s.n, k, *fixed)), None)

    def gate_seconds(self) -> float:
        """Estimates a gate on one core: transforms, products with limbs, and work on planes."""
        s = self.s
        width = min(49.1 - math.log2(s.base) - math.log2(s.n * s.digits) / 2, 30)
        limbs, elements = 2 * math.ceil(s.k / int(width)), s.digits + s.m
        transforms = s.digits * s.m + limbs * elements
        work = 0.15 * math.log2(s.n) * transforms + 0.1 * limbs * s.digits * s.m
        return 1e-9 * s.n * (work + 0.07 * s.k * elements)


def parse_circuit(text: str) -> policy.Policy:
    """Parses a policy that this scheme can take. Raises InputError."""
    if "of" in (parsed := policy.parse(text)).formula.kinds():
        raise InputError("a circuit has no 'K of' gates; use 'and' and 'or'")
    return parsed


def _limit(given: Params) -> int:
    return moduli.MAX_BITS[given.get("modulus", "composite")]


def _by_paper(solver: Solver, given: Params) -> Solver | None:
    """Picks the least ring that Eqs. 13 to 15 allow."""
    for n in [given["n"]] if "n" in given else moduli.DEGREES:
        k = moduli.given_bits(given) or solver.at(n=n).estimated_bits(_limit(given))
        if k and ("n" in given or bounds.is_secure(n, k, solver.s.sigma)):
            return solver.at(n=n, k=k)
    return None


def _least_ring(solver: Solver, given: Params, delta: float) -> Solver | None:
    for n in [given["n"]] if "n" in given else moduli.DEGREES[5:]:
        k = moduli.given_bits(given) or solver.at(n=n).least_bits(_limit(given))
        if k and ("n" in given or solver.at(n=n, k=k).delta <= delta):
            return solver.at(n=n, k=k)
    return None


def _by_model(solver: Solver, given: Params) -> Solver | None:
    """Picks a ring, and unless it is given the fastest base that is as secure as base 2."""
    first = _least_ring(solver, given, MAX_ROOT_HERMITE)
    if "base" in given or "sigma_s" in given or first is None:
        return first
    delta = max(first.delta, MAX_ROOT_HERMITE) if "n" in given else first.delta
    found = [first]
    for base in BASES[1:]:
        other = _least_ring(solver.at(base=base), given, delta)
        if other is None or other.delta > delta or other.s.sigma_s > MAX_SIGMA_S:
            break
        if base.bit_length() < other.s.k and other.shortfall_bits() < 0:
            found.append(other)
    return min(found, key=Solver.gate_seconds)


def _choices(given: Params) -> Params:
    chosen: Params = {"attributes": given.get("attributes", DEFAULT_ATTRIBUTES)}
    if "circuit" in given and "policy" in given:
        raise InputError("give a policy or a circuit, and not both", "circuit")
    if given.get("circuit") == "and":
        chosen["policy"] = " and ".join(f"a{i + 1}" for i in range(chosen["attributes"]))
    elif "policy" in given:
        parsed = policy.parse(given["policy"])
        count = len(parsed.names)
        if count > MAX_ATTRIBUTES:
            raise InputError(f"the policy names {count} attributes; the limit is 1024", "policy")
        if given.get("attributes", count) != count:
            raise InputError(
                f"the policy names {count} attributes; leave out attributes=", "policy"
            )
        if parsed.is_contradiction():
            raise InputError("no attributes satisfy this policy", "policy")
        chosen = {"attributes": count, "policy": given["policy"]}
    chosen |= {key: given.get(key, default) for key, default in DEFAULTS.items()}
    if given.get("scope") == "whole":
        chosen["scope"] = "whole"
    if given.get("notion") == "cca":
        if given.get("storage") == "disk":
            message = "notion=cca compares whole ciphertexts in memory, so it has no storage=disk"
            raise InputError(message, "storage")
        chosen["notion"] = "cca"
    if chosen["solver"] != "default":
        if given.get("base", 2) != 2:
            raise InputError("the paper's estimates are for base 2; use solver=default", "base")
        chosen["bias"] = given.get("bias", 2**-8)
    elif "bias" in given:
        raise InputError("bias is only a term of the paper's estimates; add solver=paper", "bias")
    elif chosen["if_short"] == "raise" and not moduli.given_bits(given):
        message = "if_short=raise has no effect on a k that the noise model chose; give k= or q="
        raise InputError(message, "if_short")
    return chosen


def row_bytes(params: Params) -> int:
    return int(Solver.of(params).s.m * params["n"] * moduli.coefficient_bytes(params))


def solve(given: Params) -> Resolved:
    given = {key: value for key, value in given.items() if (key, value) != ("base", "auto")}
    chosen = _choices(given)
    start = Solver.of({"base": 2} | given | chosen)
    solver = (_by_model if chosen["solver"] == "default" else _by_paper)(start, given)
    if solver is None:
        raise NoSolutionError(
            f"no modulus of up to {_limit(given)} bits is correct and secure at depth "
            f"{start.shape.depth} and base {start.s.base}; lower the base, "
            "or allow modulus=composite",
            "base",
        )

    notes, warnings = [], [INSECURE] if chosen["noise"] == "paper" else []
    ring = {"k": solver.s.k} | given
    if not ring.keys() & {"modulus", "q", "primes"} and solver.s.k > moduli.MAX_BITS["prime"]:
        ring["modulus"] = "composite"
    primes = moduli.given_primes(ring, solver.s.n)
    assert primes is not None
    require_samplable(solver.s, math.prod(primes))
    least, works = solver.least_bits(_limit(given)), True
    if solver.shortfall_bits(math.prod(primes)) >= 0:
        short = f"k={solver.s.k} is too small for n={solver.s.n}, depth {solver.shape.depth}"
        short += f"; the noise model asks for k={least}" if least else "; no k is enough"
        if chosen["if_short"] == "raise" and least:
            notes.append(f"{short}, where this runs")
            solver = solver.at(k=least)
            kind = moduli.modulus_kind(ring)
            primes = moduli.given_primes({"k": least, "modulus": kind}, solver.s.n) or primes
        elif solver.cca:
            raise NoSolutionError(f"{short}, since {CCA_FAILURES}", "k")
        elif chosen["if_short"] != "count":
            warnings.append(short)
        else:
            works = False
    if solver.delta > MAX_ROOT_HERMITE:
        (warnings if chosen["solver"] == "default" else notes).append(
            f"n={solver.s.n}, k={solver.s.k} has a root Hermite factor of {solver.delta:.4f}, "
            f"above the {MAX_ROOT_HERMITE} that is counted as secure"
        )

    s = solver.s
    params = moduli.ring_params(s.n, primes) | {"base": s.base, **chosen, "sigma_s": s.sigma_s}
    large = row_bytes(params) * (params["attributes"] + 1) > MOST_IN_MEMORY
    on_disk = large and not solver.cca
    params["storage"] = given.get("storage", "disk" if on_disk else "memory")
    return Resolved(params, warnings, notes, works=works)
