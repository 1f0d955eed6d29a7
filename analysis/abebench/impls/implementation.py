"""What the harness knows about an implementation: ours, a peer, or a user's driver."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from abebench.impls.sources import Recipe
from abebench.schemes.base import Compared, CrossCheck, Solve


@dataclass(frozen=True)
class Implementation:
    """Describes one driver. A peer is another library, whose times stand beside ours.

    A peer's sources are in impl/peers/NAME, beside a file `packages` that lists any Debian
    packages that their build needs.
    """

    name: str
    title: str
    # "emulated" is our code, cross-compiled. "python" runs classes, which are ours or a user's.
    kind: Literal["native", "emulated", "python", "peer", "user"] = "peer"
    schemes: tuple[str, ...] = ()  # Our C++ has all, and need not list them.
    recipe: Recipe | None = None  # A user builds their driver themselves.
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
    pinned: bool = True  # Whether its code never changes, so that it is a control for `compare`.

    @property
    def is_our_cpp(self) -> bool:
        return self.kind in ("native", "emulated")

    @property
    def is_emulated(self) -> bool:
        """Tells whether it runs under QEMU, and so is launched once and gives no times."""
        return self.kind == "emulated"

    def is_compared(self, scheme: str) -> bool:
        """Tells whether its vectors of that scheme must equal those of our portable code."""
        return self.is_emulated or scheme in self.cross_checks
