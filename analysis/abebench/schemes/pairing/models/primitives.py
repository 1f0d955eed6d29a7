"""Recomputes pairings, multiples, encodings and hashes."""

from abebench.schemes.models.ring import Lines, expect
from abebench.schemes.pairing.models.curves import CURVES, ONE


def check(lines: Lines) -> None:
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
        encodings = curve.encode_point(p), curve.encode_point(q), curve.encode_gt(e)
        expect(trial["bytes"] == [each.hex() for each in encodings], "an encoding is wrong")
        hashed = curve.hash("abebench pairing", trial["message"])
        expect(curve.read_point(trial["hash"]) == hashed, "a hash is wrong")
