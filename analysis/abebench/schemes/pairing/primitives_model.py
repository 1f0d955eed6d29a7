"""Recomputes pairings, multiples, encodings and hashes."""

from collections.abc import Iterator
from typing import Any

from abebench.schemes.lattice.ring_model import expect
from abebench.schemes.pairing.curves_model import CURVES, ONE, Curve, Fp12, Point


def _encode(curve: Curve, point: Point, coefficients: int) -> str:
    assert point
    (x, y), bits = point, 8 * curve.size
    flags = ((y[1] or y[0]) > curve.p // 2) | (0 if curve.is_bn else 4)
    value = x[1] << bits | x[0] | flags << (bits * (coefficients - 1) + curve.p.bit_length())
    return int(value).to_bytes(coefficients * curve.size).hex()


def _encodes(curve: Curve, text: str, g: Fp12) -> bool:
    """Whether g is (c + w) / (c - w)."""
    c = [int(text, 16) >> 8 * curve.size * i & (1 << 8 * curve.size) - 1 for i in range(6)]
    above, below = (curve.read_gt([*c, w, 0, 0, 0, 0, 0]) for w in (1, curve.p - 1))
    return curve.product(g, below) == above


def check(lines: Iterator[dict[str, Any]]) -> None:
    first = next(lines)
    curve = CURVES[first["params"]["curve"]]
    for generator in map(curve.read_point, (first["G1"], first["G2"])):
        half = curve.multiply(curve.r // 2, generator)
        expect(curve.add(half, half) == curve.negate(generator), "a generator's order is not r")
    for trial in lines:
        p, q, k = curve.read_point(trial["P"]), curve.read_point(trial["Q"]), int(trial["k"])
        e = curve.read_gt(trial["e"])
        expect(e == curve.pair((p, q)) and e != ONE, "a pairing is wrong")
        expect(curve.read_point(trial["kP"]) == curve.multiply(k, p), "a multiple in G1 is wrong")
        expect(curve.read_point(trial["kQ"]) == curve.multiply(k, q), "a multiple in G2 is wrong")
        expect(curve.read_gt(trial["e_k"]) == curve.power(e, k), "a power in GT is wrong")
        *points, torus = trial["bytes"]
        right = points == [_encode(curve, p, 1), _encode(curve, q, 2)] and _encodes(curve, torus, e)
        expect(right, "an encoding is wrong")
        hashed = curve.hash("abebench pairing", trial["message"])
        expect(curve.read_point(trial["hash"]) == hashed, "a hash is wrong")
