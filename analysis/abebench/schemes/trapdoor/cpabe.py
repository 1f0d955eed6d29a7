"""CP-ABE for conjunctions: Section IV-C of the trapdoor paper."""

import functools

from abebench.schemes.base import Compared, Needs, Scheme, Wording
from abebench.schemes.lattice.moduli import UNNAMED, coefficient_bytes
from abebench.schemes.lattice.security import ring_security, wider_bases
from abebench.schemes.traits import lattice_abe_traits
from abebench.schemes.trapdoor.family import (
    DEFAULTS,
    ENCRYPTION_PARAMETERS,
    PAPER,
    encryption_figures,
    setting_of,
)
from abebench.schemes.trapdoor.models.preimages import check_cpabe
from abebench.schemes.trapdoor.solver import solve
from abebench.util.parsers import integer

MAX_ATTRIBUTES = 1024
_TRAITS = lattice_abe_traits(
    "Lattice CP-ABE",
    purpose="Quantum resistance with the policy in the ciphertext, if a conjunction is enough.",
    policy_in="the ciphertext",
    policies="one AND of attributes and their negations",
    attributes="fixed at setup, and every key and ciphertext pays for all of them",
    precomputes="the ring's tables; keys and ciphertexts are held transformed",
    public_key="stored whole, though a seed could stand for most of it",
    timed_policy="the only policy that it has",
    notion="selective CPA, from ring LWE",
)


SCHEME = Scheme(
    name="lattice-cpabe",
    title="Ciphertext-policy ABE from lattices",
    parameters={
        **ENCRYPTION_PARAMETERS,
        "attributes": integer(1, MAX_ATTRIBUTES),
        "wildcards": integer(0, MAX_ATTRIBUTES),
    },
    operations=("setup", "keygen", "encrypt", "decrypt"),
    solve=functools.partial(solve, "lattice-cpabe"),
    model=check_cpabe,
    defaults={"base": DEFAULTS["base"], "attributes": 6, "wildcards": 0} | DEFAULTS,
    security=ring_security(variations=wider_bases, safe_notion="cca"),
    compared=(Compared(("abe", "lattice-abe"), 50, "lattice CP-ABE", traits=_TRAITS),),
    needs=Needs(
        coefficients=lambda p: p["n"] * setting_of(p).m * (13 * p["attributes"] // 3 + 5),
        # Timing holds two systems, three keys and three ciphertexts.
        memory_bytes=lambda p: (
            p["n"] * setting_of(p).m * (13 * p["attributes"] + 15) * coefficient_bytes(p)
        ),
    ),
    figures=encryption_figures(
        "lattice-cpabe",
        ("master_key", "public_key", "secret_key", "ciphertext", "largest_ciphertext"),
        {
            "secret_key": lambda s, reading: s.attributes * s.row(reading),
            "smallest_ciphertext": lambda s, reading: (s.attributes + 1) * s.row(reading),
            "largest_ciphertext": lambda s, reading: 2 * s.attributes * s.row(reading),
        },
    ),
    wording=Wording(unnamed=UNNAMED, references=(PAPER,)),
)
