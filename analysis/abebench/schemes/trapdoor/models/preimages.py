"""GPV signatures, IBE and CP-ABE, from Sections III and IV of the trapdoor paper.

The public matrix, the hashes, the key equations and every decryption are computed again, and the
width of each block of the trapdoor, the signatures and the keys is tested. Under notion=cca, every
ciphertext is made again too.
"""

import itertools
from collections.abc import Sequence
from typing import Any

import gmpy2

from abebench.schemes.models.capsule import authority_digest, coins, expect_remade, frame, is_cca
from abebench.schemes.models.oracle import gaussian, hash_to_ring, scaled_element
from abebench.schemes.models.ring import Line, Lines, Poly, Ring, expect, expect_gaussian

Row = list[Poly]


class Trapdoor:
    """Checks the trapdoor of Algorithm 1 in a first line of vectors, and reads its rows."""

    def __init__(self, keys: Line) -> None:
        self.keys, params = keys, keys["params"]
        self.ring = ring = Ring(params["n"], int(params["q"]))
        self.primes = [int(prime) for prime in str(params.get("primes", ring.q)).split("*")]
        self.sigma_s, base = keys["sigma_s"], params["base"]
        expect(self.sigma_s == params["sigma_s"], "sigma_s is not the one that was asked for")
        digits = next(count for count in range(1, 301) if base**count > ring.q)
        self.m = digits + 2
        self.A = self.row(keys["A"])
        rho, upsilon = self.row(keys["rho"], digits), self.row(keys["upsilon"], digits)

        one = [1] + [0] * (ring.n - 1)
        expect(self.A[1] == one, "the second element of A is not 1")
        for i in range(digits):
            expect(
                ring.dot([self.A[0], one, one], [rho[i], upsilon[i], self.A[i + 2]])
                == ring.combine([0] * ring.n, base**i, one),
                f"A times column {i} of the trapdoor is not the gadget's",
            )
        self.expect_width("the trapdoor", rho + upsilon, params["sigma"])

    def row(self, elements: Sequence[Any] | None, count: int | None = None) -> Row:
        expect(len(elements or ()) == (count or self.m), "a row has the wrong number of elements")
        return [self.ring.read(element) for element in elements or ()]

    def expect_width(self, name: str, blocks: Row, sigma: float) -> None:
        for i, block in enumerate(blocks):
            expect_gaussian(f"block {i} of {name}", self.ring.centre(block), sigma)

    def hash(self, domain: str, message: bytes) -> Poly:
        return hash_to_ring(self.ring.n, self.primes, f"abebench {domain}", message)

    def authority(self, scheme: str, rest: Row, more: str = "", seed: bytes = b"") -> bytes:
        """Checks and digests the frame of a public key in which `rest` and `seed` follow A.

        `more` is what the scheme adds to the text of the trapdoor's parameters.
        """
        ring, params, k = self.ring, self.keys["params"], self.ring.q.bit_length()
        widths = f"sigma={float(params['sigma']):.9g} sigma_s={params['sigma_s']:.9g}"
        text = f"n={ring.n} q={ring.q} base={params['base']} {widths}{more}"
        elements = [self.A[0], *self.A[2:], *rest]
        packed = (int(gmpy2.pack(a, k)).to_bytes(ring.n * k // 8, "little") for a in elements)
        public = frame(f"{scheme} public key", text, b"".join(packed) + seed)
        return authority_digest(scheme, self.keys, public)

    def expect_message(self, trial: Line, omega: Row, masked: Row) -> None:
        ring = self.ring
        t = ring.centre(ring.combine(ring.read(trial["c1"]), -1, ring.dot(omega, masked)))
        expect(
            [int(4 * abs(x) >= ring.q) for x in t] == trial["mu"], "the message does not decrypt"
        )


class Capsule:
    """Makes one trial again. Its methods draw from its coins, so call them in the stored order."""

    def __init__(self, model: Trapdoor, authority: bytes, trial: Line, label: bytes) -> None:
        self.ring, self.sigma, self.trial = model.ring, float(model.keys["params"]["sigma"]), trial
        bits = sum(bit << i for i, bit in enumerate(trial["mu"]))
        plaintext = bits.to_bytes(self.ring.n // 8, "little")
        self.read = coins(authority, trial, plaintext, label)
        self.s = scaled_element(self.read, self.ring.n, model.primes)

    def noise(self, count: int) -> list[Poly]:
        return [gaussian(self.read, self.ring.n, self.sigma) for _ in range(count)]

    def expect_row(
        self, name: str, masked: Sequence[Any], row: list[Poly], noise: list[Poly] | None = None
    ) -> None:
        """Checks that `masked` is `row` times s plus noise, by default the next to be drawn."""
        ring = self.ring
        terms = zip(row, noise or self.noise(len(row)), strict=True)
        remade = [ring.combine(ring.multiply(a, self.s), 1, e) for a, e in terms]
        expect_remade(name, [*map(ring.read, masked)] == remade)

    def expect_c1(self, beta: Poly) -> None:
        (noise,) = self.noise(1)
        noisy = self.ring.combine(noise, (self.ring.q + 1) // 2, self.trial["mu"])
        self.expect_row("c1", [self.trial["c1"]], [beta], [noisy])


def check_gpv(lines: Lines) -> None:
    """Verifies each signature by Section IV-A, and tests the width that Algorithm 2 gave it."""
    model = Trapdoor(next(lines))
    ring = model.ring
    for trial in lines:
        h, x = ring.read(trial["h"]), model.row(trial["x"])
        salted = bytes.fromhex(trial["salt"] + trial["message"])
        expect(h == model.hash("gpv", salted), "h is not the hash of the salt and the message")
        expect(ring.dot(model.A, x) == h, "A x is not h")
        model.expect_width("a signature", x, model.sigma_s)
        whole = [value for block in x for value in ring.centre(block)]
        expect_gaussian("a signature", whole, model.sigma_s)


def check_ibe(lines: Lines) -> None:
    """Checks the key of Algorithm 3, and decrypts by Algorithm 5."""
    keys = next(lines)
    model = Trapdoor(keys)
    beta, omega = model.ring.read(keys["beta"]), model.row(keys["omega"])
    expect(beta == model.hash("ibe", keys["id"].encode()), "beta is not the identity's hash")
    expect(model.ring.dot(model.A, omega) == beta, "A omega is not beta")
    model.expect_width("the key", omega, model.sigma_s)
    authority = model.authority("ibe", []) if is_cca(keys) else None
    for trial in lines:
        if authority:
            capsule = Capsule(model, authority, trial, keys["id"].encode())
            capsule.expect_row("C0", trial["C0"], model.A)
            capsule.expect_c1(beta)
        model.expect_message(trial, omega, model.row(trial["C0"]))


def _both_sides(line: Line, name: str) -> list[Any]:
    """Lists the rows of both signs by attribute, and minus first."""
    return [*itertools.chain(*zip(line[f"{name}_minus"], line[f"{name}_plus"], strict=True))]


def check_cpabe(lines: Lines) -> None:
    """Checks the key of Algorithm 7 and the rows of Algorithm 8, and decrypts by Algorithm 9."""
    keys = next(lines)
    model, held = Trapdoor(keys), keys["Y"]
    expect(len(held) == keys["params"]["attributes"], "Y does not have one entry per attribute")

    def joined(first: Row, minus: list[Any], plus: list[Any]) -> Row:
        """Appends to `first` the row on the user's side of each attribute."""
        sides = zip(minus, plus, held, strict=True)
        return first + [element for *pair, y in sides for element in model.row(pair[y])]

    omega = joined(model.row(keys["omega_A"]), keys["omega"], keys["omega"])
    public = joined(model.A, keys["B_minus"], keys["B_plus"])
    beta = model.ring.read(keys["beta"])
    expect(model.ring.dot(public, omega) == beta, "Eq. 5 does not hold")
    model.expect_width("the key", omega, model.sigma_s)
    authority = None
    if is_cca(keys):
        sides = [model.row(side) for side in _both_sides(keys, "B")]
        rest = [*itertools.chain(*sides), beta]
        authority = model.authority("lattice-cpabe", rest, f" attributes={len(held)}")
    for trial in lines:
        for demand, minus, plus in zip(trial["W"], trial["C_minus"], trial["C_plus"], strict=True):
            expect(
                (minus is None, plus is None) == (demand == 1, demand == -1),
                "the ciphertext does not have exactly the rows that its policy admits",
            )
        if authority:
            capsule = Capsule(model, authority, trial, bytes(demand % 256 for demand in trial["W"]))
            capsule.expect_row("C_A", trial["C_A"], model.A)
            capsule.expect_c1(beta)
            for row, side in zip(_both_sides(trial, "C"), sides, strict=True):
                if row is not None:
                    capsule.expect_row("an attribute's row", row, side)
        masked = joined(model.row(trial["C_A"]), trial["C_minus"], trial["C_plus"])
        model.expect_message(trial, omega, masked)
