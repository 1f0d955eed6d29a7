"""The papers' faults, each shown beside its repair. The report quotes these tests."""

import itertools
import math

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from support import SETTINGS, point, read_csv, vectors

from abebench.paths import PUBLISHED
from abebench.running.verify import vector_lines
from abebench.schemes.lattice.ring_model import Ring
from abebench.schemes.pairing.curves_model import CURVES, ONE
from abebench.schemes.trapdoor.model import Trapdoor

BN = CURVES["bn254"]


def test_decryption_must_centre(driver):
    keys, trial, _ = vectors(driver, "bv-pre", n=512)
    ring = Ring(512, keys["params"]["q"])
    c0, c1 = trial["c"][0]
    t = ring.combine(c0, -1, ring.multiply(keys["s"][0], c1))
    assert [x % 2 for x in ring.centre(t)] == trial["m"]
    assert sum(x % 2 != bit for x, bit in zip(t, trial["m"], strict=True)) > 200


def test_algorithm_2_swaps_rho_and_upsilon(driver):
    """A preimage of the gadget's first element, 1, with no perturbation."""
    keys = vectors(driver, "gpv", n=64)[0]
    model, one = Trapdoor(keys), [1] + [0] * 63
    rho, upsilon = keys["rho"][0], keys["upsilon"][0]
    assert model.ring.dot(model.A[:3], [rho, upsilon, one]) == one
    assert model.ring.dot(model.A[:3], [upsilon, rho, one]) != one


def test_the_typical_norm_refuses_honest_signatures(driver):
    keys, *trials = vector_lines(point("gpv", n=64), driver, SETTINGS, 100)
    model = Trapdoor(keys)
    printed = math.sqrt(64 * model.m) * model.sigma_s
    norms = [math.hypot(*itertools.chain(*map(model.ring.centre, t["x"]))) for t in trials]
    assert 30 < sum(norm > printed for norm in norms) < 70


def solve(columns, target, q):
    """The x with sum(x[i] columns[i]) = target modulo a prime, or None."""
    rows = [list(row) for row in zip(*columns, target, strict=True)]
    for i in range(len(columns)):
        pivot = next(j for j in range(i, len(rows)) if rows[j][i])
        rows[i], rows[pivot] = rows[pivot], rows[i]
        inverse = pow(rows[i][i], -1, q)
        rows[i] = [x * inverse % q for x in rows[i]]
        for j, row in enumerate(rows):
            if j != i:
                rows[j] = [(x - row[i] * y) % q for x, y in zip(row, rows[i], strict=True)]
    solution, rest = rows[: len(columns)], rows[len(columns) :]
    return None if any(row[-1] for row in rest) else [row[-1] for row in solution]


@pytest.mark.parametrize("noise", ["paper", "independent"])
def test_algorithm_4_gives_the_message_without_a_key(driver, noise):
    """Each column has C - S C_A = (B - S A) s for m signs S, with no noise left. Two columns
    eliminate s, which leaves n equations that are linear in the signs and their products."""
    keys, trial, _ = vectors(driver, "kpabe", n=64, base=256, noise=noise)
    ring = Ring(64, int(keys["params"]["q"]))
    A, C_A, B, C = (
        list(map(ring.read, row))
        for row in (keys["A"], trial["C_A"], keys["B"][1][-2:], trial["C"][1][-2:])
    )  # The gadget is zero in the last two columns.

    def cross(a, b, c, d):
        return ring.combine(ring.multiply(a, b), -1, ring.multiply(c, d))

    pairs = list(zip(A, C_A, strict=True))
    columns = [cross(c, B[1], a, C[1]) for a, c in pairs]
    columns += [cross(a, C[0], c, B[0]) for a, c in pairs]
    columns += [cross(a, d, b, c) for (a, c), (b, d) in itertools.combinations(pairs, 2)]
    found = solve(columns, cross(C[0], B[1], C[1], B[0]), ring.q)
    assert (found is None) == (noise == "independent")
    if found:
        signs = [[sign] + [0] * 63 for sign in found[: len(A)]]
        factor = ring.combine(B[0], -1, ring.dot(signs, A))
        shifts = [ring.multiply([0] * i + [1] + [0] * (63 - i), factor) for i in range(64)]
        s = solve(shifts, ring.combine(C[0], -1, ring.dot(signs, C_A)), ring.q)
        t = ring.combine(ring.read(trial["c1"]), -1, ring.multiply(ring.read(keys["beta"]), s))
        assert [int(4 * abs(x) >= ring.q) for x in ring.centre(t)] == trial["mu"]


def naf(y):
    digits = []
    while y:
        digits.append(2 - y % 4 if y % 2 else 0)
        y = (y - digits[-1]) // 2
    return digits


def test_the_naf_overflows_unless_it_is_centred():
    k, q = 12, 4093
    assert [y for y in range(q) if len(naf(y)) > k] == list(range(2 ** (k + 1) // 3 + 1, q))
    assert all(len(naf(min(y, q - y))) <= k for y in range(q))


class F2(tuple):
    """Fp2, with operators."""

    def __add__(self, other):
        return self - -1 * other

    def __sub__(self, other):
        return F2(BN.minus(self, other))

    def __mul__(self, other):
        return F2(BN.times(self, (other, 0) if isinstance(other, int) else other))

    __rmul__ = __mul__


def papers_pairing(P, Q, fault):
    """In the paper's projective coordinates, with one of its faults left in."""
    (x, y), b, half = map(F2, P), F2((1, -1)), pow(2, -1, BN.p)

    def line(f, *terms):
        return BN.product(f, BN.in_w(zip((0, 1, 3), terms, strict=True)))

    def double(f, X, Y, Z):
        B, E = Y * Y, 3 * b * Z * Z
        middle = 3 * X * x if fault == "tangent's w" else 3 * X * X * x
        f = line(f, -2 * Y * Z * y, middle, E - (X * X if fault == "tangent's w^3" else B))
        G = (B + 3 * E) * half
        return f, X * Y * half * (B - 3 * E), G * G - 3 * E * E, 2 * B * Y * Z

    def add(f, X, Y, Z, other):
        X2, Y2 = map(F2, other)
        theta, lam = Y - Y2 * Z, X - X2 * Z
        square, cube, F = lam * lam, lam * lam * lam, Z * theta * theta
        f = line(f, lam * y, -1 * theta * x, theta * X2 - lam * Y2)
        X3 = lam * ((square if fault == "sum's X" else cube) + F - 2 * X * square)
        return f, X3, theta * (3 * X * square - cube - F) - Y * cube, Z * cube

    f, X, Y, Z = ONE, *map(F2, Q), F2((1, 0))
    for bit in f"{-(6 * BN.z + 2):b}"[1:]:
        f, X, Y, Z = double(BN.product(f, f), X, Y, Z)
        if bit == "1":
            f, X, Y, Z = add(f, X, Y, Z, Q)
    if fault != "negative loop":
        f, Y = [(-1) ** k * c % BN.p for k, c in enumerate(f)], -1 * Y
    state = add(f, X, Y, Z, BN.multiply(BN.p, Q))
    f, *_ = add(*state, BN.multiply(BN.p**2 * (1 if fault == "last line" else -1), Q))
    return BN.power(f, (BN.p**12 - 1) // BN.r)


def test_each_misprint_of_the_miller_loop_breaks_bilinearity(driver):
    keys = vectors(driver, "pairing")[0]
    P, Q = BN.read_point(keys["G1"]), BN.read_point(keys["G2"])
    for fault in (None, "tangent's w", "tangent's w^3", "sum's X", "negative loop", "last line"):
        left = papers_pairing(BN.add(P, P), Q, fault)
        right = papers_pairing(P, BN.add(Q, Q), fault)
        assert left != ONE and (left == right) == (fault is None), fault


def test_step_5_of_algorithm_5_spoils_the_square():
    a0, a1 = 3, 2
    c0, c1 = (a0 - a1) * (a0 + a1), 2 * a0 * a1
    assert complex(c0, c1) == complex(a0, a1) ** 2 != complex(c0 - c1, c1)


def test_the_fastest_encryption_contradicts_table_5():
    """The paper counts a fixed power, and 6 + 7 fixed and 6 other multiples, for 6 attributes."""
    parts, wholes = (read_csv(PUBLISHED / f"waters/table{n}.csv") for n in (5, 6))
    counts = {"gt_exp_comb": 1, "g1_mul_comb": 6, "g2_mul_comb": 7, "g1_mul": 6}
    ratios = [
        sum(count * int(part[f"cycles.{op}"]) for op, count in counts.items())
        / int(whole["cycles.encrypt"])
        for part, whole in zip(parts, wholes, strict=True)
    ]
    assert ratios[:3] == pytest.approx([1, 1, 1], abs=0.05) and ratios[3] > 1.5


def test_the_loop_has_64_doublings_and_6_additions():
    """Two of the additions follow the loop."""
    steps = f"{-(6 * BN.z + 2):b}"[1:]
    assert (len(steps), steps.count("1") + 2) == (64, 6)


def test_counter_mode_alone_lets_a_file_be_changed(driver):
    keys, trial, _ = vectors(driver, "aes-ctr", bytes=8)
    key, counter = bytes.fromhex(keys["key"]), bytes.fromhex(trial["counter"])
    plain, sealed = (int(trial[name], 16) for name in ("plaintext", "ciphertext"))
    forged = (sealed ^ 0xFF).to_bytes(8)
    opened = Cipher(algorithms.AES(key), modes.CTR(counter)).decryptor().update(forged)
    assert int.from_bytes(opened) == plain ^ 0xFF
