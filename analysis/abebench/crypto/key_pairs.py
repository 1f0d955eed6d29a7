"""The schemes in which each user makes a key pair: proxy re-encryption, and signatures."""

import hashlib
from dataclasses import replace
from typing import TypeVar

from abebench.crypto._native import DecryptionError, FormatError, ProxyScheme, SignatureScheme
from abebench.crypto.base import Scheme
from abebench.crypto.items import Buffer, Item, as_bytes
from abebench.crypto.sealing import seal, unseal

_Native = TypeVar("_Native", ProxyScheme, SignatureScheme)
# A digest of each delegation that this process has used, so that no copy of one serves again.
_USED_DELEGATIONS: set[bytes] = set()


class _KeyPairs(Scheme[_Native]):
    def keygen(self) -> tuple[Item, Item]:
        """Makes a public key and a secret key."""
        form = self._for_new_keys()
        pub, secret = self._native(form).keygen()
        return self._item("public_key", pub, form), self._item("secret_key", secret, form)


class Proxy(_KeyPairs[ProxyScheme]):
    roles: tuple[str, ...] = ("public_key", "secret_key", "reencryption_key", "ciphertext")

    def rekeygen(self, sk: Item, delegatee: Item) -> Item:
        """Makes a key that re-encrypts from the owner of `sk` to the owner of `delegatee`."""
        form = self._form_for(secret_key=sk)
        made = self._native(form).rekeygen(sk.native, self._delegatee(sk, delegatee))
        return self._item("reencryption_key", made, form)

    def encrypt(self, pk: Item, message: Buffer) -> Item:
        form = self._form_for(public_key=pk)
        secret, capsule = self._native(form).encapsulate(pk.native)
        # The tag cannot cover the capsule, which re-encryption changes.
        return self._item("ciphertext", capsule, form, body=seal(self.name, secret, message, b""))

    def reencrypt(self, rk: Item, ciphertext: Item) -> Item:
        """Refuses more hops than the parameters allow, and under HRA another user's ciphertext."""
        form = self._form_for(reencryption_key=rk, ciphertext=ciphertext)
        if ciphertext.uses >= (hops := form.params["hops"]):
            raise ValueError(
                f"this ciphertext has been re-encrypted as often as hops={hops} allows"
            )
        capsule = self._native(form).reencrypt(rk.native, ciphertext.native)
        return replace(ciphertext, native=capsule, uses=ciphertext.uses + 1)

    def decrypt(self, sk: Item, ciphertext: Item) -> bytes:
        """Returns the message. Raises DecryptionError unless the key opens the ciphertext."""
        native = self._native(self._form_for(secret_key=sk, ciphertext=ciphertext))
        try:
            secret = native.decapsulate(sk.native, ciphertext.native)
        except FormatError:
            raise
        except ValueError as error:  # It is forged, or for another user.
            raise DecryptionError(str(error)) from None
        return unseal(self.name, secret, ciphertext.body, b"")

    def _delegatee(self, sk: Item, item: Item) -> bytes:
        self._form_for(secret_key=sk, public_key=item)
        return item.native


class ProxyBySecret(Proxy):
    """A proxy scheme whose rekeygen() needs the delegatee's preprocess() or secret key."""

    roles = (*Proxy.roles, "delegation")

    def preprocess(self, sk: Item) -> Item:
        """Makes what the delegatee sends the delegator in secret, for one rekeygen()."""
        form = self._form_for(secret_key=sk)
        return self._item("delegation", self._native(form).preprocess(sk.native) or b"", form)

    def _delegatee(self, sk: Item, item: Item) -> bytes:
        role = item.role if isinstance(item, Item) else ""
        if role == "public_key":
            raise TypeError(f"{self.name} delegates by a secret: pass preprocess(the other's sk)")
        if role == "secret_key":
            item = self.preprocess(item)
        self._form_for(secret_key=sk, delegation=item)
        digest = hashlib.sha256(item.native).digest()
        if item.uses or digest in _USED_DELEGATIONS:
            raise ValueError("a delegation is safe for one key only; call preprocess() again")
        _USED_DELEGATIONS.add(digest)
        item.uses = 1
        return item.native


class Signatures(_KeyPairs[SignatureScheme]):
    roles = ("public_key", "secret_key", "signature")

    def sign(self, sk: Item, message: Buffer) -> Item:
        form = self._form_for(secret_key=sk)
        made = self._native(form).sign(sk.native, as_bytes(message, "the message"))
        return self._item("signature", made, form)

    def verify(self, pk: Item, message: Buffer, signature: Item) -> bool:
        native = self._native(self._form_for(public_key=pk, signature=signature))
        return native.verify(pk.native, as_bytes(message, "the message"), signature.native)
