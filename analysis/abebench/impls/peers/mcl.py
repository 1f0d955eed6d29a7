"""Mitsunari's pairing library."""

from abebench.impls.cargo import crate
from abebench.impls.implementation import Implementation
from abebench.schemes.base import CrossCheck
from abebench.schemes.bibtex import software

PEER = Implementation(
    name="mcl",
    title="Mitsunari's pairing library",
    schemes=("pairing", "fabeo"),
    recipe=crate("CMake, and clang++ on Arm"),
    cross_checks={"pairing": CrossCheck(given=("P", "Q"), compared=("e",))},
    references=(software("mcl", "mcl", "Shigeo Mitsunari", "github.com/herumi/mcl"),),
)
