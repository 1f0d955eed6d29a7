"""The scheme of Bethencourt, Sahai and Waters, with its shares from the policy's matrix."""

from abebench.crypto.baselines.base import Baseline, Fields
from abebench.crypto.pairing import G1, GT, ZR, Policy, expand_attributes


class Bsw(Baseline):
    def setup(self) -> tuple[Fields, Fields]:
        alpha, beta = self.group.random(ZR, 2)
        return {"h": self.P**beta, "Y": self.gt_power(alpha)}, {"alpha": alpha, "beta": beta}

    def keygen(self, pk: Fields, msk: Fields, attributes: list[str]) -> Fields:
        r = self.group.random(ZR)
        rP, parts = self.P**r, {}
        for x in expand_attributes(attributes):
            r_x = self.group.random(ZR)
            parts[x] = (rP * self.group.hash(x, G1) ** r_x, self.Q**r_x)
        return {"D": self.Q ** ((msk["alpha"] + r) / msk["beta"]), "parts": parts}

    def encrypt(self, pk: Fields, m: GT, text: str) -> Fields:
        policy, s = Policy(self.group, text), self.group.random(ZR)
        rows = [
            (self.Q**share, self.group.hash(x, G1) ** share)
            for x, share in zip(policy.attributes, policy.share(s), strict=True)
        ]
        return {"policy": policy, "C": pk["h"] ** s, "rows": rows, "masked": m * pk["Y"] ** s}

    def decrypt(self, pk: Fields, sk: Fields, ct: Fields) -> GT | None:
        if (w := ct["policy"].open(sk["parts"])) is None:
            return None
        pairs = [(~ct["C"], sk["D"])]
        for i in w:
            (C, C_x), (D, D_x) = ct["rows"][i], sk["parts"][ct["policy"].attributes[i]]
            pairs += [(D ** w[i], C), (C_x ** -w[i], D_x)]
        masked: GT = ct["masked"]
        return masked * self.pairings(pairs)
