"""The transforms of Zama's TFHE-rs."""

from abebench.building.cargo import crate
from abebench.building.peer import Peer

PEER = Peer(
    name="tfhe-ntt",
    title="the transforms of Zama's TFHE-rs",
    schemes=("ntt",),
    recipe=crate("Rust 1.91.1 or newer"),
)
