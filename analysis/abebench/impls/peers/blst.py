"""Supranational's library for BLS12-381."""

from abebench.impls.cargo import crate
from abebench.impls.implementation import Implementation
from abebench.schemes.bibtex import software

PEER = Implementation(
    name="blst",
    title="Supranational's library for BLS12-381",
    schemes=("pairing",),
    recipe=crate("a C compiler"),
    references=(software("blst", "blst", "{Supranational}", "github.com/supranational/blst"),),
)
