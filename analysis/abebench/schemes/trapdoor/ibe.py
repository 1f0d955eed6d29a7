"""Identity-based encryption: Section IV-B of the trapdoor paper."""

import functools

from abebench.schemes.base import Needs, Scheme, Wording
from abebench.schemes.lattice.moduli import UNNAMED
from abebench.schemes.lattice.security import ring_security, wider_bases
from abebench.schemes.trapdoor.family import (
    DEFAULTS,
    ENCRYPTION_PARAMETERS,
    PAPER,
    encryption_figures,
    setting_of,
)
from abebench.schemes.trapdoor.models.preimages import check_ibe
from abebench.schemes.trapdoor.solver import solve

SCHEME = Scheme(
    name="ibe",
    title="Identity-based encryption",
    parameters=ENCRYPTION_PARAMETERS,
    operations=("setup", "keygen", "keygen_offline", "keygen_online", "encrypt", "decrypt"),
    solve=functools.partial(solve, "ibe"),
    model=check_ibe,
    defaults=DEFAULTS,
    security=ring_security(variations=wider_bases, safe_notion="cca"),
    needs=Needs(coefficients=lambda p: 5 * p["n"] * setting_of(p).m),
    figures=encryption_figures(
        "ibe",
        ("authority", "public_key", "secret_key", "ciphertext"),
        {
            "identity_key": lambda s, _: 1,
            "secret_key": lambda s, _: s.m,
            "ciphertext": lambda s, _: s.m + 1,
        },
    ),
    wording=Wording(
        unnamed=UNNAMED,
        why_absent=dict.fromkeys(
            ("keygen_offline", "keygen_online"),
            "only our notion=cpa splits key generation; "
            "under cca its coins follow from the identity",
        ),
        references=(PAPER,),
    ),
)
