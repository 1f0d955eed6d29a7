"""Keys, ciphertexts and signatures as they are stored, and what every scheme does with them."""

import os
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgpack
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from abebench.crypto._native import Bound, Role, open_scheme, unwrap, wrap
from abebench.crypto._native import FormatError as FormatError
from abebench.schemes.base import Params

Buffer = bytes | bytearray | memoryview
_NONCE, _TAG, _LENGTH = 12, 16, 8  # In bytes.
_Native = TypeVar("_Native", bound=Bound)


class DecryptionError(ValueError):
    """The key does not open the ciphertext."""


@dataclass(repr=False)
class Item:
    """A key, a ciphertext or a signature. bytes() stores it, and its scheme's load() reads that."""

    scheme: str
    role: str
    native: bytes
    # What the native object does not say: a universe of attributes, and a key's policy.
    names: tuple[str, ...] = ()
    policy: str = ""
    uses: int = 0  # The hops of a ciphertext, or the keys made from a delegation.
    body: bytes = b""  # A ciphertext's nonce, encrypted message and tag.

    def __bytes__(self) -> bytes:
        head = msgpack.packb([self.role, self.native, self.names, self.policy, self.uses])
        payload = len(head).to_bytes(_LENGTH, "little") + head + self.body
        return wrap(f"python {self.scheme}", "", payload)

    def __repr__(self) -> str:
        return f"<{self.scheme} {_spoken(self.role)}>"


def _spoken(role: str) -> str:
    return role.replace("_", " ").replace("reenc", "re-enc")


def as_bytes(given: Buffer, what: str) -> bytes:
    if not isinstance(given, Buffer):
        advice = "; encode it first" if isinstance(given, str) else ""
        raise TypeError(f"{what} must be bytes, not {type(given).__name__}{advice}")
    return bytes(given)


class Stored(Generic[_Native]):
    """A scheme at one set of parameters."""

    roles: tuple[str, ...]

    def __init__(self, name: str, params: Params, job: str, native: _Native) -> None:
        self.name = name
        self.params = params
        self._job = job  # What `native` was opened from. It has every parameter.
        self._native = native

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_native"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _native=open_scheme(state["_job"]))

    def __repr__(self) -> str:
        given = ", ".join(f"{key}={value!r}" for key, value in self.params.items())
        return f"scheme({self.name!r}, {given})"

    def load(self, stored: Buffer) -> Item:
        """Raises FormatError for damaged bytes, or those of another scheme or other parameters."""
        payload = unwrap(f"python {self.name}", "", as_bytes(stored, "what is loaded"))
        end = _LENGTH + int.from_bytes(payload[:_LENGTH], "little")
        try:
            head = msgpack.unpackb(payload[_LENGTH:end], use_list=False)
        except ValueError:
            head = None
        match head:
            case (str(role), bytes(native), tuple(names), str(policy), int(uses)) if (
                role in self.roles and uses >= 0 and all(isinstance(x, str) for x in names)
            ):
                self._native.check(Role[role], native)
                return Item(self.name, role, native, names, policy, uses, payload[end:])
        raise FormatError(f"these bytes are not an object of {self.name}")

    def _item(self, role: str, native: bytes, **fields: Any) -> Item:
        return Item(self.name, role, native, **fields)

    def _own(self, item: Item, role: str) -> bytes:
        """The native object, if it is what the call needs."""
        if isinstance(item, Item) and (item.scheme, item.role) == (self.name, role):
            return item.native
        found = repr(item) if isinstance(item, Item) else type(item).__name__
        advice = "; read it with load()" if isinstance(item, Buffer) else ""
        raise TypeError(f"expected a {self.name} {_spoken(role)}, but got {found}{advice}")

    def _cipher(self, secret: bytes, mode: modes.GCM) -> Cipher[modes.GCM]:
        info = f"abebench python {self.name}".encode()
        return Cipher(algorithms.AES(HKDF(SHA256(), 32, None, info).derive(secret)), mode)

    def _seal(self, secret: bytes, message: Buffer, bound: bytes) -> bytes:
        """AES-256-GCM under a key derived from `secret`. The tag also covers `bound`."""
        nonce = os.urandom(_NONCE)
        stream = self._cipher(secret, modes.GCM(nonce)).encryptor()
        stream.authenticate_additional_data(bound)
        encrypted = stream.update(as_bytes(message, "the message")) + stream.finalize()
        return b"".join((nonce, encrypted, stream.tag))

    def _unseal(self, secret: bytes, body: bytes, bound: bytes) -> bytes:
        if len(body) < _NONCE + _TAG:
            raise FormatError("the ciphertext is cut short")
        stream = self._cipher(secret, modes.GCM(body[:_NONCE], body[-_TAG:])).decryptor()
        stream.authenticate_additional_data(bound)
        try:
            return stream.update(memoryview(body)[_NONCE:-_TAG]) + stream.finalize()
        except InvalidTag:
            cause = "it is the wrong key, or the ciphertext was changed"
            raise DecryptionError(f"the key does not open this ciphertext: {cause}") from None
