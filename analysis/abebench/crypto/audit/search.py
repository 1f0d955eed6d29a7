"""Finds the message as a product of pairings, by linear algebra on the logarithms of many runs.

Each run is one equation, and each product that the attacker can form is one unknown. A solution
that holds in more runs than there are unknowns is an identity, but for a negligible chance.
"""

import contextlib
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpz_mod_ctx, fmpz_mod_mat

from abebench.crypto.audit.cases import Case
from abebench.crypto.audit.contents import Inconclusive
from abebench.crypto.audit.view import View, key_names, observe
from abebench.crypto.pairing import G1, G2, GT, ZR, pair

_SPARE_RUNS = 4
MOST_PRODUCTS = 3000


class Refusal(Exception):  # noqa: N818
    """The class would not make an optional case's objects. The cause is the class's exception."""


class Product(NamedTuple):
    """An element of GT or a pairing, perhaps raised to an exponent that the attacker sees."""

    bases: tuple[str, ...]
    exponent: str | None


@dataclass(frozen=True)
class Attack:
    case: Case
    powers: dict[Product, Fraction]  # Empty if the class's own decrypt gives the message.

    def lines(self) -> Iterator[str]:
        """Yields the factors, as Python."""
        if not self.powers:
            yield "scheme.decrypt(pk, sk, ct)"
        for (bases, exponent), power in self.powers.items():
            base = f"pair({', '.join(bases)})" if bases[1:] else bases[0]
            number = str(power.numerator)
            if power.denominator > 1:
                number = f"group.init(ZR, {number}) / {power.denominator}"
            text = " * ".join(filter(None, [number if power != 1 else None, exponent]))
            yield f"{base} ** ({text})" if " " in text else f"{base} ** {text}" if text else base

    def recovers(self, view: View) -> bool:
        total = view.group.init(GT)
        for (bases, exponent), power in self.powers.items():
            values: list[Any] = [view.seen[name] for name in bases]
            scale: Any = view.seen[exponent] if exponent else 1
            base = pair(*values) if values[1:] else values[0]
            total *= base ** (view.group.init(ZR, power.numerator) / power.denominator * scale)
        return total == view.message


def _small_fraction(value: int, order: int) -> Fraction:
    """Finds a short fraction that is congruent to `value`, where there is one."""
    (r0, r1), (t0, t1) = (order, value), (0, 1)
    while r1 > 2**32:
        quotient = r0 // r1
        (r0, r1), (t0, t1) = (r1, r0 - quotient * r1), (t1, t0 - quotient * t1)
    return Fraction(r1, t1) if abs(t1) < 2**32 else Fraction(value)


def _products(first: View, second: View) -> list[Product]:
    """Lists what the attacker can form, with the products nearest to the ciphertext first."""
    names: dict[type, list[str]] = {kind: [] for kind in (ZR, G1, G2, GT)}
    known = set()
    for name, element in first.seen.items():
        if name in second.seen and (values := (element, second.seen[name])) not in known:
            known.add(values)
            names[type(element)].append(name)
    varying = [name for name in names[ZR] if first.seen[name] != second.seen[name]]
    bases = [(name,) for name in names[GT]] + sorted(
        itertools.product(names[G1], names[G2]),
        key=lambda both: (sum(x.startswith("group.") for x in both), both[0][:2] == both[1][:2]),
    )
    return [Product(both, exponent) for exponent in [None, *varying] for both in bases]


def _equation(view: View, products: list[Product]) -> list[int]:
    logs = {name: int.from_bytes(bytes(element), "big") for name, element in view.seen.items()}
    row = [
        math.prod(logs[name] for name in bases) * (logs[exponent] if exponent else 1)
        for bases, exponent in products
    ]
    return [*row, int.from_bytes(bytes(view.message), "big")]


def _solve(scheme_class: Any, curve: str, case: Case) -> Attack | None:
    first = observe(scheme_class, curve, case.target, case.keys)

    def run() -> View:
        view = observe(scheme_class, curve, case.target, case.keys)
        view.require_like(first)
        return view

    products, order = _products(first, run()), first.group.order()
    if len(products) > MOST_PRODUCTS:
        raise Inconclusive(
            f"the attacker can form {len(products)} products, "
            f"and the audit's limit is {MOST_PRODUCTS}"
        )
    rows = [_equation(run(), products) for _ in range(len(products) + _SPARE_RUNS)]
    reduced, rank = fmpz_mod_mat(rows, fmpz_mod_ctx(order)).rref()
    powers, pivot = {}, 0
    for row in range(rank):
        while not int(reduced[row, pivot]):
            pivot += 1
        if pivot == len(products):
            return None  # The message is independent of them all.
        if power := int(reduced[row, len(products)]):
            powers[products[pivot]] = _small_fraction(power, order)
    return Attack(case, powers)


def _confirmed(scheme_class: Any, curve: str, attack: Attack) -> Attack:
    """Tries it on the real curve, with fresh keys. Raises Inconclusive if it fails there."""
    view = observe(scheme_class, curve, attack.case.target, attack.case.keys, logs=False)
    with contextlib.suppress(KeyError):  # The objects have another shape.
        if attack.recovers(view):
            return attack
    raise Inconclusive(
        f"the message can be computed on logarithms but not on {curve}, so the class acts "
        "differently on the two; it must use only the group that it is given, and no encodings"
    )


def _by_own_decrypt(scheme_class: Any, curve: str, case: Case) -> Attack | None:
    """Gives each key to the class's decrypt, on the real curve."""
    try:
        view = observe(scheme_class, curve, case.target, case.keys, logs=False)
    except Exception as error:
        if case.optional:
            raise Refusal from error
        raise
    for name, label in zip(key_names(len(case.keys)), case.keys, strict=True):
        if not view.system.refuses(view.objects[name], view.objects["ct"], view.message):
            return Attack(replace(case, keys=(label,)), {})
    return None


def find_attack(scheme_class: Any, curve: str, case: Case) -> Attack | None:
    """Finds an attack with the fewest of the case's keys, which has worked on the real curve.

    None means that the search found nothing, though it does find the message in the case's
    control. Raises Inconclusive, Refusal, or what the class raises.
    """
    if attack := _by_own_decrypt(scheme_class, curve, case):
        return attack
    if pooled := _solve(scheme_class, curve, case):
        sizes = range(len(case.keys))
        fewer = (keys for size in sizes for keys in itertools.combinations(case.keys, size))
        attacks = (_solve(scheme_class, curve, replace(case, keys=keys)) for keys in fewer)
        return _confirmed(scheme_class, curve, next(filter(None, attacks), pooled))
    if observe(scheme_class, curve, case.target, case.keys).shows_master_key():
        raise Inconclusive("the attacker holds the whole master key, but the search cannot use it")
    if not (control := _solve(scheme_class, curve, case.control())):
        raise Inconclusive(
            "the search does not find the message even with a key that satisfies the policy; "
            "decryption needs more than products of pairings, such as a hash of one"
        )
    _confirmed(scheme_class, curve, control)
    return None
