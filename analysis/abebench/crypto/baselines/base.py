"""What the baselines share."""

from collections.abc import Iterable
from typing import Any

from abebench.crypto.pairing import G1, G2, GT, ZR, PairingGroup, pair

Fields = dict[str, Any]


class Baseline:
    """A scheme that keeps tables for the generators, as the C++ does."""

    def __init__(self, group: PairingGroup) -> None:
        self.group = group
        self.P, self.Q = group.generator(G1), group.generator(G2)
        self.P.initPP()
        self.Q.initPP()

    def gt_power(self, exponent: ZR) -> GT:
        return pair(self.P, self.Q) ** exponent

    def combined(self, powers: Iterable[tuple[G1, ZR]]) -> G1:
        total = self.group.init(G1)
        for base, weight in powers:
            total *= base**weight
        return total

    def pairings(self, pairs: Iterable[tuple[G1, G2]]) -> GT:
        return self.group.pair_prod(*zip(*pairs, strict=True))
