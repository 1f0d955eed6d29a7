"""The transforms of Zama's TFHE-rs."""

from abebench.impls.cargo import crate
from abebench.impls.implementation import Implementation
from abebench.schemes.bibtex import software

_SOFTWARE = software(
    "tfhentt", "tfhe-ntt, a part of TFHE-rs", "{Zama}", "github.com/zama-ai/tfhe-rs"
)

PEER = Implementation(
    name="tfhe-ntt",
    title="the transforms of Zama's TFHE-rs",
    schemes=("ntt",),
    recipe=crate("Rust 1.91.1 or newer"),
    references=(_SOFTWARE,),
)
