"""Checks the transform by the products that were computed through it."""

from abebench.schemes.models.ring import Lines, Ring, expect


def check(lines: Lines) -> None:
    params = next(lines)["params"]
    ring = Ring(params["n"], int(params["q"]))
    for trial in lines:
        product = ring.multiply(ring.read(trial["a"]), ring.read(trial["b"]))
        expect(product == ring.read(trial["product"]), "a product is wrong")
