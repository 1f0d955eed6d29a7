"""Waters's scheme. Attributes are hashed at each use; the C++ keeps them in the public key."""

from abebench.crypto.baselines.base import Baseline, Fields
from abebench.crypto.pairing import G1, GT, ZR, Policy, expand_attributes


class Waters(Baseline):
    def setup(self) -> tuple[Fields, Fields]:
        a, alpha = self.group.random(ZR, 2)
        return {"aP": self.P**a, "Y": self.gt_power(alpha)}, {"alphaP": self.P**alpha}

    def keygen(self, pk: Fields, msk: Fields, attributes: list[str]) -> Fields:
        t = self.group.random(ZR)
        parts = {x: self.group.hash(x, G1) ** t for x in expand_attributes(attributes)}
        return {"K": msk["alphaP"] * pk["aP"] ** t, "L": self.Q**t, "parts": parts}

    def encrypt(self, pk: Fields, m: GT, text: str) -> Fields:
        policy, s, rows = Policy(self.group, text), self.group.random(ZR), []
        for x, share in zip(policy.attributes, policy.share(s), strict=True):
            r = self.group.random(ZR)
            rows.append({"C": pk["aP"] ** share / self.group.hash(x, G1) ** r, "D": self.Q**r})
        return {"policy": policy, "E": self.Q**s, "rows": rows, "masked": m * pk["Y"] ** s}

    def decrypt(self, pk: Fields, sk: Fields, ct: Fields) -> GT | None:
        policy, rows = ct["policy"], ct["rows"]
        if (w := policy.open(sk["parts"])) is None:
            return None
        pairs = [(~sk["K"], ct["E"]), (self.combined((rows[i]["C"], w[i]) for i in w), sk["L"])]
        pairs += [(sk["parts"][policy.attributes[i]] ** w[i], rows[i]["D"]) for i in w]
        masked: GT = ct["masked"]
        return masked * self.pairings(pairs)
