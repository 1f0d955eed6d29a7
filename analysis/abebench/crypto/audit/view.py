"""One run of a class, and all that an attacker sees of it."""

import functools
import os
from dataclasses import dataclass
from typing import Any

from abebench.crypto._native import Engine
from abebench.crypto.audit.contents import Inconclusive, contents
from abebench.crypto.classes import System
from abebench.crypto.pairing import G1, G2, GT, ZR, Element, PairingGroup

Label = str | tuple[str, ...]  # A policy, or attributes.


class WatchedGroup(PairingGroup):
    """A group that notes its hashes, which an attacker can compute too.

    With `logs`, an element is its own logarithm. A hash to G1 or G2 is then a new random function
    in each such group, and a hash to ZR is the real one.
    """

    def __init__(self, curve: str, logs: bool) -> None:
        super().__init__(Engine(curve, None, logs))
        self._salt = os.urandom(16) if logs else None
        self.hashes: dict[str, Element] = {}
        self.inputs: set[tuple[type, bytes, bytes]] = set()

    def _hash(self, type: Any, tag: bytes, message: bytes, value: object) -> Any:
        if self._salt and type is not ZR:
            salted = self._salt + type.__name__.encode() + message
            made = self.generator(type) ** self._engine.hash(ZR, tag, salted)
        else:
            made = self._engine.hash(type, tag, message)
        usual = tag == f"abebench {type.__name__}".encode()
        dst = "" if usual else f", dst={tag.decode(errors='backslashreplace')!r}"
        self.inputs.add((type, tag, message))
        if type is not ZR:
            self.hashes[f"group.hash({value!r}, {type.__name__}{dst})"] = made
        return made


@dataclass(frozen=True)
class View:
    group: WatchedGroup
    system: System
    message: GT
    objects: dict[str, Any]  # The ciphertext, the keys and the public key, by their names.

    @functools.cached_property
    def held(self) -> dict[str, object]:
        """The objects' contents, by the expression that gives each. Raises Inconclusive."""
        named = self.objects.items()
        return dict(found for name, value in named for found in contents(value, name, self.group))

    @functools.cached_property
    def seen(self) -> dict[str, Element]:
        """The elements that the attacker has or can compute. An integer is an exponent."""
        group, seen = self.group, dict[str, Element]()
        for name, value in self.held.items():
            if isinstance(value, Element):
                seen[name] = value
            elif isinstance(value, int):
                seen[name] = group.init(ZR, value)
        seen["group.generator(G1)"] = group.generator(G1)
        seen["group.generator(G2)"] = group.generator(G2)
        return seen | group.hashes

    def shows_master_key(self) -> bool:
        """Tells whether the attacker has all that could be secret in the master key."""
        try:
            parts = [part for _, part in contents(self.system.msk, "msk", self.group)]
        except Inconclusive:
            return False  # Nor can it be in the objects, which have all been read.
        secrets = {part for part in parts if isinstance(part, Element | int | bytes | str)}
        return bool(secrets) and secrets <= {*self.held.values(), *self.seen.values()}

    def require_like(self, other: "View") -> None:
        """Raises Inconclusive unless two runs differ only in their elements and exponents.

        Whatever else differs depends on the randomness, and so may give a secret away.
        """
        order = self.group.order()
        for name in self.held | other.held:
            a, b = self.held.get(name, ...), other.held.get(name, ...)
            are_elements = isinstance(a, Element) and type(a) is type(b)
            are_exponents = all(isinstance(x, int) and abs(x) < order for x in (a, b))
            if not (are_elements or are_exponents or a == b):
                raise Inconclusive(
                    f"{name} changes from run to run, and the audit cannot read it; it reads "
                    "elements, integers below the order, and the bytes of group.serialize()"
                )


def _argument(label: Label) -> str | list[str]:
    return label if isinstance(label, str) else list(label)


def key_names(count: int) -> list[str]:
    return ["sk"] if count == 1 else [f"sk{i + 1}" for i in range(count)]


def observe(
    scheme_class: Any, curve: str, target: Label, keys: tuple[Label, ...], logs: bool = True
) -> View:
    """Runs a class for a ciphertext under `target`, and a key for each label."""
    group = WatchedGroup(curve, logs)
    system, m = System(scheme_class(group)), group.random(GT)
    objects = {"ct": system.instance.encrypt(system.pk, m, _argument(target))}
    for name, label in zip(key_names(len(keys)), keys, strict=True):
        objects[name] = system.instance.keygen(system.pk, system.msk, _argument(label))
    return View(group, system, m, objects | {"pk": system.pk})
