"""The schemes in which an authority issues keys: attribute-based and identity-based encryption."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from abebench import policy
from abebench.crypto._native import (
    AuthorityScheme,
    DecryptionError,
    FormatError,
    Label,
    parse_attributes,
)
from abebench.crypto.base import Scheme
from abebench.crypto.items import Buffer, Item, spoken
from abebench.crypto.sealing import seal, unseal
from abebench.schemes.kpabe.noise import shape_of
from abebench.schemes.kpabe.solver import Solver, parse_circuit
from abebench.util.errors import InputError, unknown

Attributes = Iterable[str]


def listed(attributes: Attributes) -> list[str]:
    """Lists attributes. It refuses a string, which would pass for the list of its letters."""
    names = None if isinstance(attributes, str | bytes) else list(attributes)
    if names is None or not all(isinstance(name, str) for name in names):
        raise TypeError('attributes are a list of strings, such as ["a", "level = 3"]')
    return names


def _text(given: object, what: str = "a policy") -> str:
    if not isinstance(given, str):
        raise TypeError(f"{what} is a string, not {type(given).__name__}")
    return given


def _parsed(
    text: object, universe: Sequence[str], parse: Callable[[str], policy.Policy] = policy.parse
) -> policy.Policy:
    try:
        parsed = parse(_text(text))
    except InputError as error:
        raise ValueError(str(error)) from None
    _require_within(parsed.names, universe)
    return parsed


def _require_within(names: Iterable[str], universe: Sequence[str]) -> None:
    for name in sorted(set(names) - set(universe)):
        raise ValueError(f"{unknown('attribute', name, universe)}; setup() fixes them")


def _held(attributes: Attributes, universe: Sequence[str]) -> Label:
    held = parse_attributes(listed(attributes))
    _require_within(held, universe)
    return Label(signs=[1 if name in held else -1 for name in universe])


def _require_one_authority(error: type[ValueError], pk: Item, *others: Item) -> None:
    """Only names the cause. The algebra refuses such objects whatever their digests say."""
    for item in others:
        if item.authority and pk.authority and item.authority != pk.authority:
            raise error(f"the {spoken(item.role)} is of another authority than the public key")


def _bound(ciphertext: Item) -> bytes:
    """Gives what the message's tag covers. Under CCA that is all the rest of the ciphertext."""
    safe = ciphertext.form and ciphertext.form.notion == "cca"
    return ciphertext.head() + ciphertext.native if safe else ciphertext.native


class Authority(Scheme[AuthorityScheme]):
    roles = ("public_key", "master_key", "secret_key", "ciphertext")

    def setup(self) -> tuple[Item, Item]:
        """Makes the public key and the master key."""
        form = self._for_new_keys()
        pub, master = self._native(form).setup()
        authority = hashlib.sha256(pub).digest()[:16]
        return (
            self._item("public_key", pub, form, authority=authority),
            self._item("master_key", master, form, authority=authority),
        )

    def decrypt(self, pk: Item, sk: Item, ciphertext: Item) -> bytes:
        """Returns the message. Raises DecryptionError unless the key opens the ciphertext."""
        native = self._native(self._form_for(secret_key=sk, public_key=pk, ciphertext=ciphertext))
        _require_one_authority(DecryptionError, pk, sk, ciphertext)
        label = Label(sk.policy, pk.names)
        secret = native.decapsulate(pk.native, sk.native, label, ciphertext.native)
        if secret is None:
            raise DecryptionError("the attributes do not satisfy the policy")
        return unseal(self.name, secret, ciphertext.body, _bound(ciphertext))

    def _keygen(self, pk: Item, msk: Item, label: Label, text: str = "") -> Item:
        """Issues a key. It keeps `text`, if its native form lacks its label."""
        form = self._form_for(master_key=msk, public_key=pk)
        _require_one_authority(ValueError, pk, msk)
        if self._as_published and form.published:
            key, changed = self._native(form).keygen_as_published(pk.native, msk.native, label)
            msk.native = changed or msk.native
        else:
            key = self._native(form).keygen(pk.native, msk.native, label)
        return self._item("secret_key", key, form, policy=text, authority=pk.authority)

    def _encrypt(self, pk: Item, message: Buffer, label: Label) -> Item:
        form = self._form_for(public_key=pk)
        secret, capsule = self._native(form).encapsulate(pk.native, label)
        made = self._item("ciphertext", capsule, form, authority=pk.authority)
        return replace(made, body=seal(self.name, secret, message, _bound(made)))


class CiphertextPolicy(Authority):
    def keygen(self, pk: Item, msk: Item, attributes: Attributes) -> Item:
        return self._keygen(pk, msk, Label(names=listed(attributes)))

    def encrypt(self, pk: Item, message: Buffer, policy: str) -> Item:
        return self._encrypt(pk, message, Label(_text(policy)))


class KeyPolicy(Authority):
    def keygen(self, pk: Item, msk: Item, policy: str) -> Item:
        return self._keygen(pk, msk, Label(_text(policy)))

    def encrypt(self, pk: Item, message: Buffer, attributes: Attributes) -> Item:
        return self._encrypt(pk, message, Label(names=listed(attributes)))


class IdentityBased(Authority):
    def keygen(self, pk: Item, msk: Item, identity: str) -> Item:
        """Gives the one key of this identity. Only with as_published does it change `msk`."""
        safe = self._form_for(master_key=msk).notion == "cca"  # Then decryption needs the identity.
        return self._keygen(
            pk, msk, Label(_text(identity, "an identity")), identity if safe else ""
        )

    def encrypt(self, pk: Item, message: Buffer, identity: str) -> Item:
        return self._encrypt(pk, message, Label(_text(identity, "an identity")))


class _FixedUniverse(Authority):
    def setup(self, attributes: Attributes | None = None) -> tuple[Item, Item]:
        """Names the attributes. By default they are those of `policy=`, or a1, a2 and so on."""
        count = int(self.params["attributes"])
        if attributes is not None:
            names = tuple(listed(attributes))
        elif "policy" in self.params:
            names = policy.parse(self.params["policy"]).names
        else:
            names = tuple(f"a{i + 1}" for i in range(count))
        if not len(names) == len(set(names)) == count:
            raise ValueError(f"with attributes={count}, setup() needs {count} different names")
        pk, msk = super().setup()
        return replace(pk, names=names), msk

    def _universe(self, pk: Item) -> tuple[str, ...]:
        if self._form_for(public_key=pk).params["attributes"] != len(pk.names):
            raise FormatError("the public key is for another number of attributes")
        return pk.names


class Conjunctive(_FixedUniverse):
    def keygen(self, pk: Item, msk: Item, attributes: Attributes) -> Item:
        return self._keygen(pk, msk, _held(attributes, self._universe(pk)))

    def encrypt(self, pk: Item, message: Buffer, policy: str) -> Item:
        """Encrypts under an AND of attributes, each of which may be negated."""
        universe = self._universe(pk)
        parsed = _parsed(policy, universe)
        signs: dict[str, int] = {}
        waiting = [(parsed.formula, 1)]
        for formula, sign in waiting:
            if formula.kind == "attribute":
                name = parsed.names[formula.attribute]
                if signs.setdefault(name, sign) != sign:
                    raise ValueError(f"the policy asks for both '{name}' and its absence")
            elif formula.kind == "not":
                waiting.append((formula.operands[0], -sign))
            elif (formula.kind, sign) in (("and", 1), ("or", -1)):
                waiting += [(operand, sign) for operand in formula.operands]
            else:
                raise ValueError(f"a policy of {self.name} is an AND, such as 'a and not b'")
        return self._encrypt(pk, message, Label(signs=[signs.get(x, 0) for x in universe]))


class Circuit(_FixedUniverse):
    def keygen(self, pk: Item, msk: Item, policy: str) -> Item:
        """Refuses a policy whose noise would outgrow the modulus."""
        universe = self._universe(pk)
        _parsed(policy, universe, parse_circuit)
        params = self._form_for(public_key=pk).params
        solver = replace(Solver.of(params), shape=shape_of(len(universe), policy))
        if solver.shortfall_bits(int(params["q"])) >= 0:
            raise ValueError(
                f"this policy, of depth {solver.shape.depth}, has too much noise for "
                f"k={params['k']}; give the deepest one to scheme() as policy="
            )
        return self._keygen(pk, msk, Label(policy, universe), policy)

    def encrypt(self, pk: Item, message: Buffer, attributes: Attributes) -> Item:
        return self._encrypt(pk, message, _held(attributes, self._universe(pk)))
