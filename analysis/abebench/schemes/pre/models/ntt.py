"""Checks the transform by the products that were computed through it."""

from collections.abc import Iterator
from typing import Any

from abebench.schemes.models.ring import Ring, expect


def check(lines: Iterator[dict[str, Any]]) -> None:
    params = next(lines)["params"]
    ring = Ring(params["n"], int(params["q"]))
    for trial in lines:
        product = ring.multiply(ring.read(trial["a"]), ring.read(trial["b"]))
        expect(product == ring.read(trial["product"]), "a product is wrong")
