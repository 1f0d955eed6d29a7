"""FABESA, the ciphertext-policy ABE of Meng, Chen, Tian and Manulis (ACM CCS 2024)."""

from abebench.crypto.pairing import G1, G2, ZR, Policy, expand_attributes, pair


class Fabesa:
    def __init__(self, group):
        self.group = group
        self.g, self.h = group.generator(G1), group.generator(G2)
        self.g.initPP()  # Tables, which make powers of these two faster.
        self.h.initPP()

    def H(self, t, x):
        return self.group.hash((t, x), G1)

    def setup(self):
        alpha, b1, b2 = self.group.random(ZR, 3)
        pk = {"B1": self.h**b1, "B2": self.h**b2, "T": pair(self.g, self.h) ** alpha}
        return pk, {"alpha": alpha, "b1": b1, "b2": b2}

    def keygen(self, pk, msk, attributes):
        r = self.group.random(ZR)
        r1, r2 = r / msk["b1"], r / msk["b2"]
        K = {x: (self.H(1, x) ** r1, self.H(2, x) ** r2) for x in expand_attributes(attributes)}
        return {"R": self.h**r, "K0": self.g ** (msk["alpha"] - r), "K": K}

    def encrypt(self, pk, m, text):
        policy = Policy(self.group, text)
        if max(policy.uses) > 1:
            raise ValueError("a policy may use an attribute only once")
        s1, s2 = self.group.random(ZR, 2)
        C = [
            self.g**share * self.H(1, x) ** s1 * self.H(2, x) ** s2
            for x, share in zip(policy.attributes, policy.share(s1 + s2), strict=True)
        ]
        E = (self.h ** (s1 + s2), pk["B1"] ** s1, pk["B2"] ** s2)
        return {"policy": policy, "E": E, "C": C, "masked": m * pk["T"] ** (s1 + s2)}

    def decrypt(self, pk, sk, ct):
        weights = ct["policy"].open(sk["K"])
        if weights is None:
            return None
        C = K1 = K2 = 1
        for row, w in weights.items():
            k1, k2 = sk["K"][ct["policy"].attributes[row]]
            C, K1, K2 = C * ct["C"][row] ** w, K1 / k1**w, K2 / k2**w
        mask = self.group.pair_prod([C, sk["K0"], K1, K2], [sk["R"], *ct["E"]])
        return ct["masked"] / mask
