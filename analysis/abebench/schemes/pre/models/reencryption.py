"""BV-PRE and NTRU-ABD-PRE, from Sections 4 and 5 of the re-encryption paper.

Every deterministic step is computed again. Where a step drew noise that the secret keys reveal,
the noise is recovered and its width is tested.
"""

from typing import Any

from abebench.schemes.models.ring import Line, Lines, Poly, Ring, expect, expect_gaussian


class Model:
    def __init__(self, params: Line) -> None:
        self.ring = Ring(params["n"], int(params["q"]))
        self.p, self.r, self.hops = params["p"], params["r"], params["hops"]

    def read_all(self, elements: list[Any], count: int, what: str) -> list[Poly]:
        expect(len(elements) == count, f"there are {len(elements)} {what}, not {count}")
        return [self.ring.read(element) for element in elements]

    def per_user(self, elements: list[Any]) -> list[Poly]:
        return self.read_all(elements, self.hops + 1, "elements for the users")

    def per_hop(self, keys: list[Any]) -> list[list[Poly]]:
        expect(len(keys) == self.hops, "there is not one re-encryption key per hop")
        digits = -(-self.ring.q.bit_length() // self.r)
        return [self.read_all(key, digits, "digits in a re-encryption key") for key in keys]

    def phase(self, s: Poly, c0: Poly, c1: Poly) -> Poly:
        return self.ring.combine(c0, -1, self.ring.multiply(s, c1))

    def divided_by_p(self, a: Poly) -> Poly:
        inverse = pow(self.p, -1, self.ring.q)
        return self.ring.centre([x * inverse % self.ring.q for x in a])

    def expect_message(self, phase: Poly, m: list[int], hop: int) -> None:
        decrypted = [x % self.p for x in self.ring.centre(phase)]
        expect(decrypted == m, f"the message does not decrypt after hop {hop}")


def check_bv(lines: Lines) -> None:
    """Checks the keys and decryption of Section 5.1, and the re-encryption of Section 5.2."""
    keys = next(lines)
    model, sigma = Model(keys["params"]), keys["params"]["sigma"]
    ring = model.ring
    s, a, b = (model.per_user(keys[name]) for name in "sab")
    beta, gamma = model.per_hop(keys["beta"]), model.per_hop(keys["gamma"])

    expect_gaussian("s", [x for key in s for x in ring.centre(key)], sigma)
    errors = [x for i in range(len(s)) for x in model.divided_by_p(model.phase(s[i], b[i], a[i]))]
    expect_gaussian("the error of a public key", errors, sigma)
    for hop in range(model.hops):
        errors = []
        for i, (beta_i, gamma_i) in enumerate(zip(beta[hop], gamma[hop], strict=True)):
            theta_i = ring.combine(gamma_i, 1 << (model.r * i), s[hop])
            errors += model.divided_by_p(model.phase(s[hop + 1], theta_i, beta_i))
        expect_gaussian("the error of a re-encryption key", errors, sigma)

    for trial in lines:
        c0, c1 = (model.per_user([pair[part] for pair in trial["c"]]) for part in (0, 1))
        for hop in range(model.hops):
            digits = ring.digits(c1[hop], model.r)
            expect(
                c0[hop + 1] == ring.combine(c0[hop], 1, ring.dot(digits, gamma[hop]))
                and c1[hop + 1] == ring.dot(digits, beta[hop]),
                f"the re-encryption of hop {hop + 1} is wrong",
            )
        for hop in range(model.hops + 1):
            model.expect_message(model.phase(s[hop], c0[hop], c1[hop]), trial["m"], hop)


def check_ntru(lines: Lines) -> None:
    """Checks the keys and decryption of Section 4.1, and the re-encryption of Section 4.3."""
    keys = next(lines)
    model, sigma_k = Model(keys["params"]), keys["params"]["sigma_k"]
    ring = model.ring
    f, h = model.per_user(keys["f"]), model.per_user(keys["h"])
    gamma = model.per_hop(keys["gamma"])

    for f_i, h_i in zip(f, h, strict=True):
        expect_gaussian("f'", model.divided_by_p([f_i[0] - 1, *f_i[1:]]), sigma_k)
        expect_gaussian("g", model.divided_by_p(ring.multiply(f_i, h_i)), sigma_k)

    for trial in lines:
        c = model.per_user(trial["c"])
        for hop in range(model.hops):
            expect(
                c[hop + 1] == ring.dot(ring.digits(c[hop], model.r), gamma[hop]),
                f"the re-encryption of hop {hop + 1} is wrong",
            )
        for hop in range(model.hops + 1):
            model.expect_message(ring.multiply(f[hop], c[hop]), trial["m"], hop)
