"""The schemes, by name."""

from abebench.schemes.base import Scheme
from abebench.schemes.foreign import foreign_scheme
from abebench.schemes.kpabe.descriptor import KPABE
from abebench.schemes.pairing.family import BSW, PAIRING, WATERS
from abebench.schemes.pre.family import BV_PRE, NTRU_PRE
from abebench.schemes.pre.ntt import NTT
from abebench.schemes.toolkit.family import AES_CTR, CPABE_FILE
from abebench.schemes.trapdoor.family import GPV, IBE, LATTICE_CPABE

SCHEMES = {
    scheme.name: scheme
    for scheme in (
        *(NTT, BV_PRE, NTRU_PRE, GPV, IBE, LATTICE_CPABE, KPABE),
        *(PAIRING, WATERS, BSW, AES_CTR, CPABE_FILE),
    )
}


def get_scheme(name: str) -> Scheme:
    """Making a point is what refuses a foreign scheme that has no driver."""
    return SCHEMES.get(name) or foreign_scheme(name)
