"""The peers, by name. Each module of this package is one descriptor, which it calls PEER."""

import pkgutil
from importlib import import_module

from abebench.impls.implementation import Implementation

_FOUND: list[Implementation] = [
    import_module(f"{__name__}.{m.name}").PEER for m in pkgutil.iter_modules(__path__)
]
PEERS = {peer.name: peer for peer in _FOUND}
