"""What the harness knows about a peer: another library, whose times stand beside ours."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from abebench.impls.sources import Recipe
from abebench.schemes.base import Compared, CrossCheck, Solve


@dataclass(frozen=True)
class Peer:
    """A descriptor. The driver's sources are in impl/peers/NAME, beside a file `packages` that
    lists any Debian packages that their build needs."""

    name: str
    title: str
    schemes: tuple[str, ...]
    recipe: Recipe
    processors: tuple[str, ...] = ()  # As `uname -m` names them, if it does not run on all.
    # If it chooses its own modulus and noise for the schemes in `solvers`: the distribution of its
    # secrets. Its security is then rated from the parameters in its records.
    secret: str | None = None
    # These three are by scheme. A solver is for a peer that needs other parameters than ours.
    cross_checks: Mapping[str, CrossCheck] = field(default_factory=dict)
    solvers: Mapping[str, Solve] = field(default_factory=dict)
    compared: Mapping[str, Compared] = field(default_factory=dict)
    references: tuple[str, ...] = ()  # Entries for BibTeX.
    launch_s: float = 0.04  # What a launch takes beyond its samples, for `run --estimate`.
    installed_by_user: bool = False  # Whether it needs a library that we cannot get.
    pinned: bool = (
        True  # Whether its code never changes, so that `compare` can use it as a control.
    )
