"""Chooses n and q by the noise model, or by the re-encryption paper's bounds."""

import bisect
import contextlib
import functools
import math
from dataclasses import dataclass, replace

from abebench.formats.record import Params
from abebench.schemes.base import Resolved, Solve
from abebench.schemes.lattice import moduli
from abebench.schemes.lattice.security import MAX_ROOT_HERMITE, root_hermite
from abebench.schemes.pre import bounds, flooding, noise
from abebench.schemes.pre.bounds import READINGS
from abebench.schemes.pre.noise import Setting
from abebench.util.errors import InputError, NoSolutionError

DEFAULTS: Params = {"r": 1, "p": 2, "hops": 1, "sigma": 4.0, "solver": "default"}
MAX_HOPS = {False: 1000, True: 4}  # By Setting.ntru. NTRU decrypts after two at most.
MAX_KEY_SIGMA = 2.0**48
_AUTO_WINDOWS = range(1, 61)


def is_hra(params: Params) -> bool:
    return params.get("notion") == "hra"


@dataclass(frozen=True)
class Solver:
    setting: Setting
    name: str
    kind: str = "prime"

    @classmethod
    def of(cls, ntru: bool, params: Params) -> "Solver":
        r, p, hops, sigma = (params[key] for key in ("r", "p", "hops", "sigma"))
        setting = Setting(ntru, params.get("n", 0), r, p, hops, sigma, params.get("sigma_k"))
        setting = replace(setting, hra=is_hra(params), flood=params.get("flood"))
        return cls(setting, params["solver"], params.get("modulus", "prime"))

    def changed(self, **fields: int | None) -> "Solver":
        return replace(self, setting=replace(self.setting, **fields))  # type: ignore[arg-type]

    def least_bits(self) -> int | None:
        """Finds the least k that the correctness bound allows, within the ring's limits."""
        limit = moduli.MAX_BITS[self.kind]
        if self.name in READINGS:
            found = bounds.least_bits(self.setting, READINGS[self.name])
            return found if found and found <= limit else None
        k = self.setting.n.bit_length() + 1
        while k <= limit:
            primes = moduli.find_primes(self.setting.n, k, self.kind)
            q = math.prod(primes) if primes else 2 ** (k - 1)
            needed = noise.needed_modulus(self.setting, q)
            if primes and q > needed:
                return k
            k = max(k + 1, int(math.log2(needed)) - 1)
        return None

    def is_secure(self, k: int) -> bool:
        """Tests Eq. 4 at the tables' modulus 2^(k-1), or as printed at the least q."""
        q = 2.0 ** (k - 1)
        if self.name == "printed" and k == self.least_bits():
            q = bounds.least_modulus(self.setting, READINGS[self.name]) or q
        return root_hermite(self.setting.n, q, self.setting.sigma) <= MAX_ROOT_HERMITE

    def is_correct(self, q: int) -> bool:
        if self.name in READINGS:
            return q.bit_length() >= (self.least_bits() or math.inf)
        return q > noise.needed_modulus(self.setting, q)

    def _hop_counts(self) -> range:
        most = flooding.MAX_HOPS if self.setting.hra else MAX_HOPS[self.setting.ntru]
        return range(1, most + 1)

    def most_hops(self) -> int:
        """Counts how many hops any secure modulus allows at this n."""
        for hops in self._hop_counts():
            k = self.changed(hops=hops).least_bits()
            if k is None or not self.is_secure(k):
                return hops - 1
        return hops

    def hops_within(self, q: int) -> int:
        """Counts how many hops this modulus allows."""
        every = self._hop_counts()
        return bisect.bisect(every, False, key=lambda h: not self.changed(hops=h).is_correct(q))

    def describe(self) -> str:
        s = self.setting
        return (f"n={s.n}, " if s.n else "") + f"r={s.r}, p={s.p}, hops={s.hops}"


def _choose_degree(solver: Solver, bits: int | None) -> Solver:
    for n in moduli.DEGREES:
        candidate = solver.changed(n=n)
        k = bits or candidate.least_bits()
        if k and candidate.is_secure(k):
            return candidate
    raise _no_modulus(solver)


def _no_modulus(solver: Solver) -> NoSolutionError:
    if solver.setting.ntru and solver.setting.hops > 2:
        cause = "the noise of a third hop outgrows any modulus; use bv-pre"
    else:
        cause = f"the noise needs more than {moduli.MAX_BITS[solver.kind]} bits; lower r, p or hops"
    return NoSolutionError(f"no modulus decrypts at {solver.describe()}: {cause}", "hops")


def _choose_modulus(solver: Solver, given: Params, notes: list[str]) -> moduli.Primes:
    n, k = solver.setting.n, moduli.given_bits(given)
    if "q" not in given and "primes" not in given and (k is None or solver.name in READINGS):
        if k is None:
            k = solver.least_bits()
            if k is None:
                raise _no_modulus(solver)
            if solver.name in READINGS and not solver.is_secure(k):
                message = f"{solver.describe()} needs k={k}, which breaks Eq. 4; raise n"
                raise NoSolutionError(message, "n")
        given = given | {"k": moduli.next_bits(n, k, solver.kind)}
        if given["k"] != k:
            notes.append(f"no {k}-bit modulus is = 1 mod {2 * n}, so this runs at k={given['k']}")
    primes = moduli.given_primes(given, n)
    assert primes is not None
    return primes


def each_window(given: Params) -> list[Params]:
    """Lists what r=auto chooses among."""
    return [given | {"r": r} for r in _AUTO_WINDOWS] if given.get("r") == "auto" else [given]


def windows_for_level(given: Params, _: Solve) -> list[Params]:
    """Lists the windows to try. With flooding, the solver picks the fastest at each n itself."""
    return [given] if is_hra(given) else each_window(given)


def _work(resolved: Resolved) -> tuple[int, int]:
    """Returns the bytes that a re-encryption transforms and multiplies, and then k, for a tie."""
    n, k, r = (resolved.params[key] for key in "nkr")
    if is_hra(resolved.params):  # Each prime takes a word, and flooding four more transforms.
        words = math.ceil(k / moduli.FAST_FACTOR_BITS)
        return n * (math.ceil(k / r) + 4) * 8 * words, k
    return n * (math.ceil(k / r) + 2) * moduli.coefficient_bytes(resolved.params), k


def _decrypts(params: Params) -> bool:
    return Solver.of("sigma_k" in params, params).is_correct(int(params["q"]))


def fastest_window(solve_at: Solve, given: Params) -> Resolved:
    """Picks the fastest that decrypts, secure if any is. It reads no clock, so machines agree."""
    found = [solve_at(given | {"r": 1})]
    for candidate in each_window(given)[1:]:
        with contextlib.suppress(InputError):
            found.append(solve_at(candidate))
    decrypting = filter(lambda each: _decrypts(each.params), found)
    return min(decrypting, key=lambda each: (len(each.warnings), _work(each)), default=found[0])


def _with_flooding(given: Params) -> Params:
    """Checks what notion=hra restricts, and adds the defaults in which it differs."""
    if given.get("solver", "default") != "default":
        raise InputError("the paper's bounds know no flooding; leave out solver=", "solver")
    if given.get("hops", 1) > flooding.MAX_HOPS:
        message = f"notion=hra allows {flooding.MAX_HOPS} hops, as each takes 40 more bits of q"
        raise NoSolutionError(message, "hops")
    if given.get("sigma", 1) > flooding.MAX_SIGMA:
        raise InputError(f"notion=hra allows a sigma of up to {flooding.MAX_SIGMA}", "sigma")
    named = "q" in given or "primes" in given
    return {"r": "auto"} | ({} if named else {"modulus": "composite"}) | given


def _flood_params(setting: Setting, q: int, warnings: list[str]) -> Params:
    flood = setting.floods(q)[0]
    if flood < (least := replace(setting, flood=None).floods(q)[0]):
        warnings.append(
            f"flood={flood} is too narrow to hide the delegator's key; notion=hra needs {least}"
        )
    return {"notion": "hra", "flood": flood}


def solve(ntru: bool, given: Params) -> Resolved:
    if is_hra(given):
        given = _with_flooding(given)
    elif "flood" in given:
        raise InputError("only notion=hra floods; add that, or leave out flood=", "flood")
    if given.get("r") == "auto":
        return fastest_window(functools.partial(solve, ntru), given)
    chosen = {key: given.get(key, default) for key, default in DEFAULTS.items()}
    solver = Solver.of(ntru, given | chosen | {"modulus": moduli.modulus_kind(given)})
    if "n" not in given:
        solver = _choose_degree(solver, moduli.given_bits(given))
    setting = solver.setting

    notes: list[str] = []
    primes = _choose_modulus(solver, given, notes)
    q = math.prod(primes)
    k = q.bit_length()
    if setting.p >= q or math.gcd(setting.p, q) != 1:
        raise InputError(f"p={setting.p} must be below q={q} and coprime to it", "p")
    params = moduli.ring_params(setting.n, primes) | chosen
    if ntru:
        params["sigma_k"] = sigma_k = setting.key_sigma(q, drop_e=solver.name == "paper")
        if sigma_k > MAX_KEY_SIGMA:
            raise InputError(f"k={k} needs keys wider than the sampler's limit of 2^48", "k")

    warnings: list[str] = []
    if not solver.is_correct(q):
        least = solver.least_bits()
        asks = f"asks for k={least}" if least else "allows no k"
        warnings.append(f"k={k} is too small for {solver.describe()}; the correctness bound {asks}")
        if setting.hra:  # Whoever sees a failure learns of a key.
            raise NoSolutionError(f"with notion=hra, {warnings[0]}", "k")
    if setting.hra:
        params |= _flood_params(setting, q, warnings)
    if not solver.is_secure(k):
        delta = root_hermite(setting.n, q, setting.sigma)
        warnings.append(
            f"n={setting.n}, k={k} has a root Hermite factor of {delta:.4f}, "
            f"above the {MAX_ROOT_HERMITE} that the paper counts as secure"
        )
    return Resolved(params, warnings, notes)
