"""The scheme of Sections V and VI of the KP-ABE paper.

The key equation and every decryption are computed again, and the circuit is held to the policy.
Where the vectors have the B_i and C_i and the work is small, every gate is computed again too.
Under notion=cca, C_A and c1 are made again from their coins, and in that case the C_i as well.
"""

import operator
import random
from collections.abc import Sequence

from abebench import policy
from abebench.schemes.models.capsule import is_cca
from abebench.schemes.models.oracle import expand, gaussian, stream
from abebench.schemes.models.ring import Line, Lines, Poly, Ring, expect
from abebench.schemes.trapdoor.models.preimages import Capsule, Row, Trapdoor

MOST_DIGITS = 4_000_000


def _digits(ring: Ring, a: Poly, base: int, count: int, binary: bool) -> Row:
    """Decomposes -a. Balanced digits are those of the centred value's magnitude, with its sign."""
    rest = [-x % ring.q for x in a]
    if binary:
        return ring.digits(rest, base.bit_length() - 1)
    signs = [1 if x > 0 else -1 for x in ring.centre(rest)]
    rest, digits = [abs(x) for x in ring.centre(rest)], []
    for _ in range(count):
        if base == 2:  # Algorithm 6.
            low = [2 - y % 4 if y % 2 else 0 for y in rest]
        else:
            low = [base // 2 - (base // 2 - y) % base for y in rest]
        rest = [(y - z) // base for y, z in zip(rest, low, strict=True)]
        digits.append([sign * z % ring.q for sign, z in zip(signs, low, strict=True)])
    expect(not any(rest), "a value needs more digits than the gadget has")
    return digits


def _values(circuit: Sequence[Line], x: Sequence[int]) -> list[int]:
    values = [1, *x]
    for gate in circuit:
        one, left, right, product = gate["factors"]
        a, b = values[gate["left"]], values[gate["right"]]
        values.append(one + left * a + right * b + product * a * b)
    return values


def _expect_circuit(keys: Line) -> None:
    count, text = keys["params"]["attributes"], keys["params"].get("policy")
    if text is not None:
        expect(keys["names"] == list(policy.parse(text).names), "the names are not the policy's")
    rng = random.Random(1)
    for trial in range(64):
        x = [trial >> i & 1 if count <= 6 else int(rng.random() < trial / 63) for i in range(count)]
        if text is not None:
            output = ~policy.parse(text).formula.truth(x) & 1
        else:
            wires = list(x)
            for i in range(count - 1):
                wires.append(1 - wires[2 * i] * wires[2 * i + 1])
            output = wires[-1] if count > 1 else 1 - x[0]
        expect(_values(keys["circuit"], x)[-1] == output, "the circuit is not the policy's")


class _Evaluation:
    """Runs EvalPK of Section V-C, and keeps each gate's Psi by columns for EvalCT."""

    def __init__(self, model: Trapdoor, keys: Line) -> None:
        self.ring, self.circuit, params = model.ring, keys["circuit"], keys["params"]
        form = (params["base"], model.m - 2, params["decomposition"] == "binary")
        wires = [model.row(row) for row in keys["B"]]
        last = expand(
            self.ring.n, self.ring.q, bytes.fromhex(keys["seed"]), len(wires) * model.m - 1
        )
        expect(wires[-1][-1] == last, "the B_i do not come from the seed")
        self.psi: list[list[Row]] = []
        for gate in self.circuit:
            self.psi.append([_digits(self.ring, a, *form) for a in wires[gate["left"]]])
            wires.append(self._gate(gate, self.psi[-1], wires, 0))
        self.B_f = wires[-1]

    def _gate(self, gate: Line, psi: list[Row], wires: list[Row], right_value: int) -> Row:
        """Evaluates a gate on its inputs' rows, by Sections VI-A and VI-B."""
        ring, left, right = self.ring, wires[gate["left"]], wires[gate["right"]]
        one, of_left, of_right, product = gate["factors"]
        row = []
        for j, column in enumerate(psi):
            element = ring.combine([0] * ring.n, product, ring.dot(right[:-2], column))
            for factor, term in (
                (one, wires[0]),
                (of_left + product * right_value, left),
                (of_right, right),
            ):
                element = ring.combine(element, factor, term[j])
            row.append(element)
        return row

    def ciphertext(self, x: Sequence[int], wires: list[Row]) -> Row:
        values = _values(self.circuit, x)
        for gate, psi in zip(self.circuit, self.psi, strict=True):
            wires.append(self._gate(gate, psi, wires, values[gate["right"]]))
        return wires[-1]


def _authority(model: Trapdoor, keys: Line) -> bytes:
    params = keys["params"]
    noise = "paper (insecure)" if params["noise"] == "paper" else "independent"
    more = f" attributes={params['attributes']} decomposition={params['decomposition']}"
    beta, seed = model.ring.read(keys["beta"]), bytes.fromhex(keys["seed"])
    return model.authority("kpabe", [beta], f"{more} noise={noise}", seed)


def _expect_capsule(model: Trapdoor, capsule: Capsule, with_rows: bool) -> None:
    """Encrypts again by Algorithm 4, and compares."""
    ring, m, keys, trial = model.ring, model.m, model.keys, capsule.trial
    key = capsule.read(32)

    def fresh_noise(index: int) -> Row:
        return [gaussian(stream(key, index * m + j), ring.n, capsule.sigma) for j in range(m)]

    def mixed_noise() -> Poly:
        signs = [(byte & 2) - 1 for byte in capsule.read(m)]
        return [sum(map(operator.mul, signs, column)) for column in zip(*first, strict=True)]

    first = fresh_noise(0)
    capsule.expect_row("C_A", trial["C_A"], model.A, first)
    capsule.expect_c1(ring.read(keys["beta"]))
    if not with_rows:
        return
    for i, (x, stored) in enumerate(zip([1, *trial["x"]], keys["B"], strict=True)):
        row = model.row(stored)
        for j in range(m - 2):  # x_i G + B_i
            row[j][0] = (row[j][0] + x * keys["params"]["base"] ** j) % ring.q
        mixes = keys["params"]["noise"] == "paper"
        noise = [mixed_noise() for _ in range(m)] if mixes else fresh_noise(i + 1)
        capsule.expect_row(f"C_{i}", trial["C"][i], row, noise)


def check(lines: Lines) -> None:
    """Checks the key equation of Algorithm 5, the circuit, and each decryption (Section V-E)."""
    keys = next(lines)
    model = Trapdoor(keys)
    ring, m = model.ring, model.m
    public, alpha = model.A + model.row(keys["B_f"]), model.row(keys["alpha"], 2 * m)
    expect(ring.dot(public, alpha) == ring.read(keys["beta"]), "(A | B_f) alpha is not beta")
    model.expect_width("the key", alpha, model.sigma_s)
    _expect_circuit(keys)

    evaluation = None
    if "B" in keys and len(keys["circuit"]) * m * m * ring.n <= MOST_DIGITS:
        evaluation = _Evaluation(model, keys)
        expect(evaluation.B_f == public[m:], "B_f is not what EvalPK gives")
    authority = _authority(model, keys) if is_cca(keys) else None
    for trial in lines:
        if authority:
            capsule = Capsule(model, authority, trial, bytes(trial["x"]))
            _expect_capsule(model, capsule, bool(evaluation))
        evaluated = model.row(trial["C_f"])
        expect(_values(keys["circuit"], trial["x"])[-1] == 0, "x does not satisfy the policy")
        if evaluation:
            rows = [model.row(row) for row in trial["C"]]
            expect(
                evaluation.ciphertext(trial["x"], rows) == evaluated, "C_f is not what EvalCT gives"
            )
        if keys["params"].get("if_short") != "count":
            model.expect_message(trial, alpha, model.row(trial["C_A"]) + evaluated)
