"""One run of a class, and all that an attacker sees of it."""

import os
from dataclasses import dataclass
from typing import Any

from abebench.crypto._native import Engine
from abebench.crypto.classes import System, elements
from abebench.crypto.pairing import G1, G2, GT, ZR, Element, PairingGroup

Label = str | tuple[str, ...]  # A policy, or attributes.


class WatchedGroup(PairingGroup):
    """It notes its hashes, which an attacker can compute too.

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
    message: GT
    seen: dict[str, Element]  # By the expression that gives each.


def _argument(label: Label) -> str | list[str]:
    return label if isinstance(label, str) else list(label)


def key_names(count: int) -> list[str]:
    return ["sk"] if count == 1 else [f"sk{i + 1}" for i in range(count)]


def observe(
    scheme_class: Any, curve: str, target: Label, keys: tuple[Label, ...], logs: bool = True
) -> View:
    """Of a ciphertext under `target`, and a key for each label."""
    group = WatchedGroup(curve, logs)
    system, m = System(scheme_class(group)), group.random(GT)
    objects = {"ct": system.instance.encrypt(system.pk, m, _argument(target))}
    for name, label in zip(key_names(len(keys)), keys, strict=True):
        objects[name] = system.instance.keygen(system.pk, system.msk, _argument(label))
    objects["pk"] = system.pk
    seen = dict(found for name, value in objects.items() for found in elements(value, name))
    seen |= {"group.generator(G1)": group.generator(G1), "group.generator(G2)": group.generator(G2)}
    return View(group, m, seen | group.hashes)
