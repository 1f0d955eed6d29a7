"""The RELIC toolkit's pairings, with Waters' scheme written on them."""

from abebench.impls.cargo import crate
from abebench.impls.implementation import Implementation
from abebench.schemes.bibtex import software

_SOFTWARE = software(
    "relic", "RELIC", "Diego F. Aranha and others", "github.com/relic-toolkit/relic"
)

PEER = Implementation(
    name="relic",
    title="the RELIC toolkit's pairings, with our own port of Waters' scheme",
    schemes=("pairing", "waters"),
    recipe=crate("CMake, libclang and GMP"),
    references=(_SOFTWARE,),
)
