"""GPV signatures, IBE and CP-ABE from the ring gadget trapdoor."""

import functools
import math
from collections.abc import Callable
from dataclasses import replace

from abebench.schemes.base import Formula, Params, Parser, Scheme, choice, integer, real
from abebench.schemes.lattice.moduli import RING_PARAMETERS, coefficient_bytes, power_of_two
from abebench.schemes.lattice.noise import Noise
from abebench.schemes.lattice.security import LWE_FORMULAS, sis_root_hermite
from abebench.schemes.trapdoor import model
from abebench.schemes.trapdoor.bounds import C0, MAX_SIGMA_S, Reading, Setting
from abebench.schemes.trapdoor.solver import SOLVERS, Solver, solve

MAX_BASE = 2**30
MAX_ATTRIBUTES = 1024

TRAPDOOR_PARAMETERS: dict[str, Parser] = {
    **RING_PARAMETERS,
    "base": power_of_two(2, MAX_BASE),
    "sigma": real(2, 1024),
    "sigma_s": real(1, MAX_SIGMA_S),
    "solver": choice(*SOLVERS),
}

BASE = Formula("", lambda params: params["base"])

Figure = Callable[[Setting, Reading], float]


def _setting(params: Params) -> Setting:
    return Solver.of("", params).setting


def _noise(params: Params) -> Noise:
    return _setting(params).noise(int(params["q"]))


def _least_bits(scheme: str, params: Params) -> float:
    solver = Solver.of(scheme, params)
    # Eq. 1 ties sigma_s to k, so unless the user chose it, it is not held fixed while k is sought.
    if math.isclose(params["sigma_s"], solver.setting.spread(C0)):
        solver = solver.at(given_sigma_s=None)
    return solver.least_bits() or math.inf


def _formulas(scheme: str, elements: dict[str, Figure], **others: Figure) -> dict[str, Formula]:
    """`elements` counts the ring elements in each object, as the paper does."""

    def figure(compute: Figure) -> Callable[[Params], float]:
        return lambda params: compute(_setting(params), Solver.of(scheme, params).reading)

    def size(count: Figure) -> Formula:
        return Formula("B", figure(lambda s, reading: count(s, reading) * s.element_bytes(reading)))

    return {
        "least_k": Formula("bits", functools.partial(_least_bits, scheme)),
        "base": BASE,
        "m": Formula("", lambda params: _setting(params).m),
        "delta": Formula("", lambda params: Solver.of(scheme, params).delta()),
        **{name: Formula("", figure(compute)) for name, compute in others.items()},
        **{name: size(count) for name, count in elements.items()},
    }


def _forgery_delta(s: Setting, reading: Reading) -> float:
    return sis_root_hermite(s.n, s.k, s.paper_norm(reading))


def _row(s: Setting, reading: Reading) -> int:
    return s.digits if reading.short_rows else s.m


GPV = Scheme(
    name="gpv",
    title="GPV signatures",
    parameters=TRAPDOOR_PARAMETERS,
    operations=("keygen", "sign", "sign_offline", "sign_online", "verify"),
    objects=("secret_key", "public_key", "signature"),
    solve=functools.partial(solve, "gpv"),
    model=model.check_gpv,
    coefficients=lambda p: 4 * p["n"] * _setting(p).m,
    formulas=_formulas(
        "gpv",
        {
            "secret_key": lambda s, _: 2 * s.digits,
            "public_key": lambda s, _: s.m,
            "signature": lambda s, _: s.m,
        },
        norm_bound=lambda s, _: s.norm_bound(),
        spread_bits=lambda s, reading: math.log2(s.spread(reading.c0)),
        nu=Setting.paper_norm,
        forgery_delta=_forgery_delta,
    ),
)

IBE = Scheme(
    name="ibe",
    title="Identity-based encryption",
    parameters=TRAPDOOR_PARAMETERS,
    operations=("setup", "keygen", "keygen_offline", "keygen_online", "encrypt", "decrypt"),
    objects=("authority", "public_key", "secret_key", "ciphertext"),
    solve=functools.partial(solve, "ibe"),
    model=model.check_ibe,
    coefficients=lambda p: 5 * p["n"] * _setting(p).m,
    formulas={
        **_formulas(
            "ibe",
            {
                "identity_key": lambda s, _: 1,
                "secret_key": lambda s, _: s.m,
                "ciphertext": lambda s, _: s.m + 1,
            },
        ),
        "margin_bits": Formula("bits", lambda p: _noise(p).margin_bits()),
        **LWE_FORMULAS,
    },
    plaintext_bits=lambda p: p["n"],
    assess=lambda record: _noise(record["params"]).assess(record),
)

LATTICE_CPABE = replace(
    IBE,
    name="lattice-cpabe",
    title="Ciphertext-policy ABE from lattices",
    parameters={
        **TRAPDOOR_PARAMETERS,
        "attributes": integer(1, MAX_ATTRIBUTES),
        "wildcards": integer(0, MAX_ATTRIBUTES),
    },
    operations=("setup", "keygen", "encrypt", "decrypt"),
    objects=("master_key", "public_key", "secret_key", "ciphertext", "largest_ciphertext"),
    solve=functools.partial(solve, "lattice-cpabe"),
    model=model.check_cpabe,
    coefficients=lambda p: p["n"] * _setting(p).m * (13 * p["attributes"] // 3 + 5),
    # Timing holds two systems, three keys and three ciphertexts.
    memory_bytes=lambda p: (
        p["n"] * _setting(p).m * (13 * p["attributes"] + 15) * coefficient_bytes(p)
    ),
    formulas={
        **_formulas(
            "lattice-cpabe",
            {
                "secret_key": lambda s, reading: s.attributes * _row(s, reading),
                "smallest_ciphertext": lambda s, reading: (s.attributes + 1) * _row(s, reading),
                "largest_ciphertext": lambda s, reading: 2 * s.attributes * _row(s, reading),
            },
        ),
        "margin_bits": IBE.formulas["margin_bits"],
        **LWE_FORMULAS,
    },
)
