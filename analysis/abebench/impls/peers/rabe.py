"""Fraunhofer AISEC's library of attribute-based schemes."""

from abebench.impls.cargo import crate
from abebench.impls.implementation import Implementation
from abebench.schemes.bibtex import software

_SOFTWARE = software("rabe", "rabe", "{Fraunhofer AISEC}", "github.com/Fraunhofer-AISEC/rabe")

PEER = Implementation(
    name="rabe",
    title="Fraunhofer AISEC's attribute-based schemes",
    schemes=("bsw", "fame", "fame-kp"),
    recipe=crate("a linker"),
    references=(_SOFTWARE,),
    launch_s=1.5,
)
