"""What the descriptors of the schemes with a gadget trapdoor share."""

import functools
import math
from collections.abc import Callable

from abebench.formats.record import Params
from abebench.schemes.base import AUTHORITY_NOTIONS, Figures, Formula
from abebench.schemes.bibtex import entry
from abebench.schemes.lattice.failure import failure_bits
from abebench.schemes.lattice.moduli import RING_PARAMETERS, power_of_two
from abebench.schemes.lattice.noise import Noise
from abebench.schemes.lattice.security import LWE_FORMULAS
from abebench.schemes.trapdoor.bounds import C0, MAX_SIGMA_S, SIGMA, Reading, Setting
from abebench.schemes.trapdoor.solver import SOLVERS, Solver
from abebench.util.parsers import Parser, choice, real

MAX_BASE = 2**30
TRAPDOOR_PARAMETERS: dict[str, Parser] = {
    **RING_PARAMETERS,
    "base": power_of_two(2, MAX_BASE),
    "sigma": real(2, 1024),
    "sigma_s": real(1, MAX_SIGMA_S),
    "solver": choice(*SOLVERS),
}
ENCRYPTION_PARAMETERS = TRAPDOOR_PARAMETERS | {"notion": choice(*AUTHORITY_NOTIONS)}

DEFAULTS: Params = {"base": 2, "sigma": SIGMA, "solver": "default"}
PAPER = entry(
    "misc",
    "gur2019trapdoor",
    title="Practical Applications of Improved Gaussian Sampling for Trapdoor Lattices",
    author=r"G{\"u}r and Polyakov and Rohloff and Ryan and Sajjadpour and Sava{\c{s}}",
    year=2019,
)
BASE = Formula("", lambda params: params["base"])

Figure = Callable[[Setting, Reading], float]


def setting_of(params: Params) -> Setting:
    return Solver.of("", params).setting


def noise_of(params: Params) -> Noise:
    return setting_of(params).noise(int(params["q"]))


def _least_bits(scheme: str, params: Params) -> float:
    solver = Solver.of(scheme, params)
    # Eq. 1 ties sigma_s to k, so unless the user chose it, it is not held fixed while k is sought.
    if math.isclose(params["sigma_s"], solver.setting.spread(C0)):
        solver = solver.at(given_sigma_s=None)
    return solver.least_bits() or math.inf


def formulas(scheme: str, elements: dict[str, Figure], **others: Figure) -> dict[str, Formula]:
    """Lists the formulas. `elements` counts ring elements, as the trapdoor paper does."""

    def figure(compute: Figure) -> Callable[[Params], float]:
        return lambda params: compute(setting_of(params), Solver.of(scheme, params).reading)

    def size(count: Figure) -> Formula:
        return Formula("B", figure(lambda s, reading: count(s, reading) * s.element_bytes(reading)))

    return {
        "least_k": Formula("bits", functools.partial(_least_bits, scheme)),
        "base": BASE,
        "m": Formula("", lambda params: setting_of(params).m),
        "delta": Formula("", lambda params: Solver.of(scheme, params).delta()),
        **{name: Formula("", figure(compute)) for name, compute in others.items()},
        **{name: size(count) for name, count in elements.items()},
    }


def encryption_figures(
    scheme: str, objects: tuple[str, ...], elements: dict[str, Figure]
) -> Figures:
    """Lists what a table can show of either encryption scheme."""
    of_noise = {
        "margin_bits": Formula("bits", lambda p: noise_of(p).margin_bits()),
        "failure_bits": Formula("bits", lambda p: failure_bits(noise_of(p))),
    }
    return Figures(
        objects=objects,
        formulas=formulas(scheme, elements) | of_noise | LWE_FORMULAS,
        plaintext_bits=lambda p: p["n"],
        assess=lambda record: noise_of(record["params"]).assess(record),
    )
