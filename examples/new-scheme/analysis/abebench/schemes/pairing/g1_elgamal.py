"""ElGamal in G1: its descriptor, and its model."""

from collections.abc import Iterator
from typing import Any

from abebench.formats.record import Params
from abebench.schemes.base import Figures, Needs, Resolved, Scheme
from abebench.schemes.models.ring import expect
from abebench.schemes.pairing.family import CURVE_SECURITY
from abebench.schemes.pairing.models.curves import CURVES
from abebench.util.parsers import choice

_DEFAULTS: Params = {"curve": "bls12-381"}


def _check(lines: Iterator[dict[str, Any]]) -> None:
    """Redoes the driver's vectors in Python's own integers."""
    keys = next(lines)
    curve, x = CURVES[keys["params"]["curve"]], int(keys["x"])
    point = curve.read_point
    expect(point(keys["H"]) == curve.multiply(x, point(keys["P"])), "H is not x P")
    for trial in lines:
        masked = curve.add(point(trial["M"]), curve.multiply(x, point(trial["C0"])))
        expect(point(trial["C1"]) == masked, "C1 is not M + x C0")


SCHEME = Scheme(
    name="g1-elgamal",
    title="ElGamal encryption in G1",
    parameters={"curve": choice(*CURVES)},
    defaults=_DEFAULTS,
    operations=("encrypt", "decrypt"),
    solve=lambda given: Resolved(_DEFAULTS | given),
    model=_check,
    security=CURVE_SECURITY,
    needs=Needs(coefficients=lambda _: 1000, memory_bytes=lambda _: 0),
    figures=Figures(objects=("secret_key", "public_key", "ciphertext")),
)
