"""OpenFHE's BV re-encryption, through its Python wheel, in an environment of its own."""

import math
from dataclasses import replace
from pathlib import Path

from uv import find_uv_bin

from abebench.building.peer import Peer
from abebench.building.sources import PEERS, Recipe, run
from abebench.errors import InputError, JobError
from abebench.schemes.base import Compared, Params, Resolved
from abebench.schemes.bibtex import entry
from abebench.schemes.lattice import moduli
from abebench.schemes.pre.solver import fastest_window, solve
from abebench.schemes.traits import ESTIMATED, NO_QUANTUM_ATTACK, pre_traits

# Each wheel of OpenFHE is built for one Python, whatever its tag says. By Python: the wheel,
# and the glibc that it needs.
OPENFHE_WHEELS = {"3.10": ("1.6.1.0.22.4", (2, 34)), "3.12": ("1.6.1.0.24.4", (2, 38))}
_SECRET, _SIGMA = "ternary", 3.19
# One thread, and the allocator settings that our driver gives itself.
SETTINGS = (
    "OMP_NUM_THREADS=1",
    "MALLOC_TRIM_THRESHOLD_=1073741824",
    "MALLOC_MMAP_THRESHOLD_=33554432",
)


def _install_openfhe(environment: Path, uv: str, version: str) -> None:
    """Uv finds or downloads that Python. Pip installs, because it knows the site's mirror."""
    folder, python = environment.parent, environment / "bin" / "python"
    create = [uv, "run", "--no-project", f"--python={version}", "-m", "venv", "--clear"]
    run(folder, [*create, environment], PYENV_VERSION=version)  # Else pyenv hides that version.
    run(folder, [python, "-m", "pip", "install", f"openfhe=={OPENFHE_WHEELS[version][0]}"])
    run(folder, [python, "-c", "import openfhe"])


def _build_openfhe(folder: Path, uv: str) -> list[str]:
    python, failures = folder / "venv" / "bin" / "python", []
    for version, (_, (major, minor)) in OPENFHE_WHEELS.items():
        try:
            _install_openfhe(folder / "venv", uv, version)
            break
        except JobError as error:
            failures.append(f"for Python {version} and glibc {major}.{minor} or newer, {error}")
    else:
        raise JobError("; ".join(failures))
    return ["env", *SETTINGS, str(python), "-I", str(PEERS / "openfhe" / "driver.py")]


def _as_it_runs(resolved: Resolved) -> Resolved:
    """Adds what `security=` must rate. The driver takes up to two spare bits of the last digit."""
    k, r = resolved.params["k"], resolved.params["r"]
    runs_with = {"q": 2 ** (k + min(-k % r, 2)), "sigma": _SIGMA}
    return replace(resolved, secret=_SECRET, runs_with=runs_with)


def solve_for_openfhe(given: Params) -> Resolved:
    """Widens a solved modulus for OpenFHE, whose re-encryption keys carry an encryption's noise."""
    if given.get("sigma", _SIGMA) != _SIGMA:
        raise InputError(f"OpenFHE always runs with sigma={_SIGMA}; leave out sigma=", "sigma")
    if given.get("r") == "auto":
        return fastest_window(solve_for_openfhe, given)
    resolved = solve(False, given)
    if moduli.given_bits(given):
        return _as_it_runs(resolved)
    n, k, r, p, hops = (resolved.params[key] for key in ("n", "k", "r", "p", "hops"))
    # Ternary secrets, sigma = 3.19 and balanced digits; 8.5 deviations, and q just below 2^k.
    per_digit = p**2 * hops * n * _SIGMA**2 * (4 * n / 3) * (4.0**r + 2) / 12
    while 2.0 ** (k - 1) < 8.5 * math.sqrt(per_digit * math.ceil(k / r)):
        k += 1
    widened = solve(False, given | {"n": n, "k": moduli.next_bits(n, k, "prime")})
    widened.notes.append("k is solved for OpenFHE's noise, which is larger than ours")
    return _as_it_runs(widened)


_TRAITS = pre_traits(
    "OpenFHE's BV",
    purpose="Delegating from a public key, in a maintained library.",
    delegation="the delegatee's public key is enough",
    hops="as many as q allows",
    notion="CPA in the mode that is timed; it has stronger and slower ones",
    quantum=NO_QUANTUM_ATTACK,
    level=f"{ESTIMATED}, with its ternary secrets",
)

_SOFTWARE = entry(
    "misc",
    "openfhe",
    title="OpenFHE",
    author="{The OpenFHE developers}",
    howpublished="Software, github.com/openfheorg/openfhe-development",
)

PEER = Peer(
    name="openfhe",
    title="OpenFHE, from its Python wheel",
    schemes=("bv-pre",),
    recipe=Recipe(find_uv_bin, "uv", _build_openfhe),
    processors=("x86_64",),
    secret=_SECRET,
    launch_s=0.5,
    solvers={"bv-pre": solve_for_openfhe},
    compared={"bv-pre": Compared(("pre",), 30, "OpenFHE", {"security": "128"}, _TRAITS, slow=True)},
    references=(_SOFTWARE,),
)
