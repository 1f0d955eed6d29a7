"""Times single operations from Python, to show what the binding adds to them."""

from typing import Any

from abebench.crypto._native import Bench
from abebench.crypto.pairing import G1, G2, GT, PairingGroup, pair

_INPUTS = 8


def measure_primitives(bench: Bench) -> None:
    group = PairingGroup(bench.engine())
    a, b = ([group.random() for _ in range(_INPUTS)] for _ in range(2))
    budget_s = bench.budget_s / 4

    def time(op: str, inputs: list[Any], run: Any, expected: list[Any]) -> None:
        bench.time(
            op,
            budget_s,
            lambda i: inputs[i % _INPUTS],
            run,
            lambda i, output: bool(output == expected[i % _INPUTS]),
        )

    def powers(kind: Any, exponents: Any) -> list[Any]:
        return [group.generator(kind) ** x for x in exponents]

    products = [x * y for x, y in zip(a, b, strict=True)]
    pairs = list(zip(powers(G1, a), powers(G2, b), strict=True))
    bench.check("bilinear", pair(*pairs[0]) == powers(GT, products)[0], "e(aP, bQ) = e(P, Q)^ab")
    time("pairing", pairs, lambda both: pair(*both), powers(GT, products))
    for op, kind in (("g1_mul", G1), ("g2_mul", G2), ("gt_exp", GT)):
        inputs = list(zip(powers(kind, a), b, strict=True))
        time(op, inputs, lambda both: both[0] ** both[1], powers(kind, products))
