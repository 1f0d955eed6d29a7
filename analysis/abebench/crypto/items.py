"""Keys, ciphertexts and signatures, and their stored form. docs/formats.md has the layout."""

from dataclasses import dataclass
from typing import Any

import msgpack

from abebench.crypto._native import FormatError, SecretBytes, unwrap, wrap
from abebench.formats.record import Params

Buffer = bytes | bytearray | memoryview
VERSION = 2
_LENGTH = 8  # In bytes.
_PUBLIC_ROLES = ("public_key", "ciphertext", "signature")


@dataclass(frozen=True)
class Form:
    """What an object was made under."""

    params: Params
    notion: str
    published: bool  # Whether it is the paper's scheme, at the parameters that we measure it with.
    call: bytes  # A digest of the parameters that the caller named.


@dataclass(repr=False)
class Item:
    """A key, a ciphertext or a signature. bytes() stores it, and its scheme's load() reads that."""

    scheme: str
    role: str
    native: bytes  # If the role is secret, these are wiped when the last Item that has them dies.
    # What the native object does not say: a universe of attributes, and a key's policy or identity.
    names: tuple[str, ...] = ()
    policy: str = ""
    uses: int = 0  # The hops of a ciphertext, or the keys made from a delegation.
    body: bytes = b""  # A ciphertext's nonce, encrypted message and tag.
    form: Form | None = None  # Version 1 of the format had none.
    authority: bytes = b""  # A digest of the public key that it belongs to, if that is known.

    def __post_init__(self) -> None:
        kind = bytes if self.role in _PUBLIC_ROLES else SecretBytes
        if type(self.native) is not kind:
            self.native = kind(memoryview(self.native) if kind is bytes else self.native)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def __bytes__(self) -> bytes:
        head = self.head()
        parts = len(head).to_bytes(_LENGTH, "little"), head, self.native, self.body
        return wrap(f"python {self.scheme}", "", *parts)

    def __repr__(self) -> str:
        return f"<{self.scheme} {spoken(self.role)}>"

    def head(self) -> bytes:
        """Packs all but the native object and the body."""
        fields = {
            key: getattr(self, key) for key in ("role", "names", "policy", "uses", "authority")
        }
        form = self.form and vars(self.form)
        packed: bytes = msgpack.packb(
            {"version": VERSION, **fields, "form": form, "size": len(self.native)}
        )
        return packed


def spoken(role: str) -> str:
    return role.replace("_", " ").replace("reenc", "re-enc")


def as_bytes(given: Buffer, what: str) -> bytes:
    if not isinstance(given, Buffer):
        advice = "; encode it first" if isinstance(given, str) else ""
        raise TypeError(f"{what} must be bytes, not {type(given).__name__}{advice}")
    return given if isinstance(given, bytes) else SecretBytes(given)


def _read_head(scheme: str, head: Any, rest: memoryview) -> Item | None:
    match head:
        case (str(role), bytes(native), tuple(names), str(policy), int(uses)):  # Version 1.
            return Item(scheme, role, native, names, policy, uses, bytes(rest))
        case {"version": int(version)} if version > VERSION:
            raise FormatError(f"format version {version} comes from a newer abebench")
        case {
            "role": str(role),
            "names": tuple(names),
            "policy": str(policy),
            "uses": int(uses),
            "authority": bytes(authority),
            "form": {
                "params": dict(params),
                "notion": str(notion),
                "published": bool(published),
                "call": bytes(call),
            },
            "size": int(size),
        } if all(type(k) is str and type(v) in (str, int, float) for k, v in params.items()):
            form = Form(params, notion, published, call)
            native, body = SecretBytes(rest[:size]), bytes(rest[size:])
            return Item(scheme, role, native, names, policy, uses, body, form, authority)
    return None


def read_item(scheme: str, stored: Buffer) -> Item:
    """Reads all but the native object, which it leaves unchecked. Raises FormatError."""
    # A slice of a view is no copy, which would not be wiped.
    payload = memoryview(unwrap(f"python {scheme}", "", as_bytes(stored, "what is loaded")))
    end = _LENGTH + int.from_bytes(payload[:_LENGTH], "little")
    try:
        head = msgpack.unpackb(payload[_LENGTH:end], use_list=False)
    except ValueError:
        head = None
    item = _read_head(scheme, head, payload[end:])
    if (
        not item
        or item.uses < 0
        or not all(isinstance(name, str) for name in item.names)
        # An object has one encoding, or a ciphertext could be changed and still open.
        or (item.form and item.head() != payload[_LENGTH:end])
    ):
        raise FormatError(f"these bytes are not an object of {scheme}")
    return item
