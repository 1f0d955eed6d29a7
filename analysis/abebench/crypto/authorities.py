"""The schemes in which an authority issues keys: attribute-based and identity-based encryption."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from abebench import policy
from abebench.crypto._native import AuthorityScheme, Label, parse_attributes
from abebench.crypto.items import Buffer, DecryptionError, FormatError, Item, Stored
from abebench.errors import InputError, unknown
from abebench.schemes.kpabe.noise import shape_of
from abebench.schemes.kpabe.solver import Solver, parse_circuit

Attributes = Iterable[str]


def listed(attributes: Attributes) -> list[str]:
    """A string would otherwise pass for the list of its letters."""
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


class Authority(Stored[AuthorityScheme]):
    roles = ("public_key", "master_key", "secret_key", "ciphertext")

    def setup(self) -> tuple[Item, Item]:
        """The public key and the master key."""
        pub, master = self._native.setup()
        return self._item("public_key", pub), self._item("master_key", master)

    def decrypt(self, pk: Item, sk: Item, ciphertext: Item) -> bytes:
        """Raises DecryptionError unless the key opens the ciphertext."""
        pub, key = self._own(pk, "public_key"), self._own(sk, "secret_key")
        capsule = self._own(ciphertext, "ciphertext")
        secret = self._native.decapsulate(pub, key, Label(sk.policy, pk.names), capsule)
        if secret is None:
            raise DecryptionError("the attributes do not satisfy the policy")
        return self._unseal(secret, ciphertext.body, capsule)

    def _keygen(self, pk: Item, msk: Item, label: Label) -> Item:
        pub, master = self._own(pk, "public_key"), self._own(msk, "master_key")
        key, changed = self._native.keygen(pub, master, label)
        msk.native = changed or master
        return self._item("secret_key", key)

    def _encrypt(self, pk: Item, message: Buffer, label: Label) -> Item:
        secret, capsule = self._native.encapsulate(self._own(pk, "public_key"), label)
        return self._item("ciphertext", capsule, body=self._seal(secret, message, capsule))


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
        """Changes `msk`, which must remember the keys that it has issued. Store it again."""
        return self._keygen(pk, msk, Label(_text(identity, "an identity")))

    def encrypt(self, pk: Item, message: Buffer, identity: str) -> Item:
        return self._encrypt(pk, message, Label(_text(identity, "an identity")))


class _FixedUniverse(Authority):
    def setup(self, attributes: Attributes | None = None) -> tuple[Item, Item]:
        """Names the attributes. By default they are those of `policy=`, or a1, a2 and so on."""
        count = self.params["attributes"]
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
        self._own(pk, "public_key")
        if len(pk.names) != self.params["attributes"]:
            raise FormatError("the public key is for another number of attributes")
        return pk.names


class Conjunctive(_FixedUniverse):
    def keygen(self, pk: Item, msk: Item, attributes: Attributes) -> Item:
        return self._keygen(pk, msk, _held(attributes, self._universe(pk)))

    def encrypt(self, pk: Item, message: Buffer, policy: str) -> Item:
        """The policy is an AND of attributes, each of which may be negated."""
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
        solver = replace(Solver.of(self.params), shape=shape_of(len(universe), policy))
        if solver.shortfall_bits(int(self.params["q"])) >= 0:
            raise ValueError(
                f"this policy, of depth {solver.shape.depth}, has too much noise for "
                f"k={self.params['k']}; give the deepest one to scheme() as policy="
            )
        return replace(self._keygen(pk, msk, Label(policy, universe)), policy=policy)

    def encrypt(self, pk: Item, message: Buffer, attributes: Attributes) -> Item:
        return self._encrypt(pk, message, _held(attributes, self._universe(pk)))
