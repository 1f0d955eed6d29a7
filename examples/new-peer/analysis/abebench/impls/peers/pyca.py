"""AES from Python's `cryptography` package, which abebench's own environment already has."""

import sys

from abebench.impls.implementation import Implementation
from abebench.impls.sources import PEERS, Recipe

PEER = Implementation(
    name="pyca",
    title="AES from the cryptography package",
    schemes=("aes-ctr",),
    recipe=Recipe(
        find_tool=lambda: sys.executable,
        needs="Python",
        build=lambda _folder, python: [python, str(PEERS / "pyca" / "pyca_driver.py")],
    ),
)
