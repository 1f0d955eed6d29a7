"""GPV signatures: Section IV-A of the trapdoor paper."""

import functools
import math
from collections.abc import Iterator

from abebench.formats.record import Params
from abebench.schemes.base import Figures, Needs, Rating, Scheme, Solve, Wording
from abebench.schemes.lattice.moduli import UNNAMED, given_bits
from abebench.schemes.lattice.security import (
    rate_attacks,
    ring_attack,
    ring_security,
    sis_root_hermite,
    wider_bases,
)
from abebench.schemes.trapdoor.bounds import Setting
from abebench.schemes.trapdoor.family import (
    DEFAULTS,
    PAPER,
    TRAPDOOR_PARAMETERS,
    formulas,
    setting_of,
)
from abebench.schemes.trapdoor.models.preimages import check_gpv
from abebench.schemes.trapdoor.solver import solve
from abebench.security.estimator import sis


def _rate(params: Params, secret: str) -> Rating:
    """Rates the easier of two attacks: finding the trapdoor, and forging without it."""
    n, q, setting = params["n"], int(params["q"]), setting_of(params)
    bound = setting.norm_bound()
    forgery = sis(n, q, bound, n * setting.m)
    caveat = "the norm bound is above q/2, where the SIS estimate does not hold"
    return rate_attacks(
        ring_attack(params, secret), forgery, caveat=caveat if 2 * bound > q else ""
    )


def _wider_moduli(given: Params, solve: Solve) -> Iterator[Params]:
    """Offers wider bases and moduli, since a wider q makes a forgery harder."""
    for each in wider_bases(given, solve):
        if given_bits(given):
            yield each
        else:
            least = solve(each).params["k"]
            yield from (each | {"k": k} for k in range(least, least + 12))


SCHEME = Scheme(
    name="gpv",
    title="GPV signatures",
    parameters=TRAPDOOR_PARAMETERS,
    operations=("keygen", "sign", "sign_offline", "sign_online", "verify"),
    solve=functools.partial(solve, "gpv"),
    model=check_gpv,
    defaults=DEFAULTS,
    security=ring_security(_rate, _wider_moduli, notion="euf-cma", safe_notion="euf-cma"),
    needs=Needs(coefficients=lambda p: 4 * p["n"] * setting_of(p).m),
    figures=Figures(
        objects=("secret_key", "public_key", "signature"),
        formulas=formulas(
            "gpv",
            {
                "secret_key": lambda s, _: 2 * s.digits,
                "public_key": lambda s, _: s.m,
                "signature": lambda s, _: s.m,
            },
            norm_bound=lambda s, _: s.norm_bound(),
            spread_bits=lambda s, reading: math.log2(s.spread(reading.c0)),
            nu=Setting.paper_norm,
            forgery_delta=lambda s, reading: sis_root_hermite(s.n, s.k, s.paper_norm(reading)),
        ),
    ),
    wording=Wording(unnamed=UNNAMED, references=(PAPER,)),
)
