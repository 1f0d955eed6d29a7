"""The RELIC toolkit's pairings, with Waters' scheme written on them."""

from abebench.building.cargo import crate
from abebench.building.peer import Peer

PEER = Peer(
    name="relic",
    title="the RELIC toolkit's pairings, with Waters' scheme written on them",
    schemes=("pairing", "waters"),
    recipe=crate("CMake, libclang and GMP"),
)
