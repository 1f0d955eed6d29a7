"""The schemes in which each user makes a key pair: proxy re-encryption, and signatures."""

from dataclasses import replace
from typing import TypeVar

from abebench.crypto._native import ProxyScheme, SignatureScheme
from abebench.crypto.items import Buffer, Item, Stored, as_bytes

_Native = TypeVar("_Native", ProxyScheme, SignatureScheme)


class _KeyPairs(Stored[_Native]):
    def keygen(self) -> tuple[Item, Item]:
        """The public key and the secret key."""
        pub, secret = self._native.keygen()
        return self._item("public_key", pub), self._item("secret_key", secret)


class Proxy(_KeyPairs[ProxyScheme]):
    roles: tuple[str, ...] = ("public_key", "secret_key", "reencryption_key", "ciphertext")

    def rekeygen(self, sk: Item, delegatee: Item) -> Item:
        """From the owner of `sk` to the owner of the public key `delegatee`."""
        made = self._native.rekeygen(self._own(sk, "secret_key"), self._delegatee(delegatee))
        return self._item("reencryption_key", made)

    def encrypt(self, pk: Item, message: Buffer) -> Item:
        # The tag cannot cover the capsule, which re-encryption changes.
        secret, capsule = self._native.encapsulate(self._own(pk, "public_key"))
        return self._item("ciphertext", capsule, body=self._seal(secret, message, b""))

    def reencrypt(self, rk: Item, ciphertext: Item) -> Item:
        """Refuses more hops than the parameters were chosen for."""
        key, capsule = self._own(rk, "reencryption_key"), self._own(ciphertext, "ciphertext")
        if ciphertext.uses >= (hops := self.params["hops"]):
            raise ValueError(
                f"this ciphertext has been re-encrypted as often as hops={hops} allows"
            )
        return replace(
            ciphertext, native=self._native.reencrypt(key, capsule), uses=ciphertext.uses + 1
        )

    def decrypt(self, sk: Item, ciphertext: Item) -> bytes:
        """Raises DecryptionError unless the key opens the ciphertext."""
        key, capsule = self._own(sk, "secret_key"), self._own(ciphertext, "ciphertext")
        return self._unseal(self._native.decapsulate(key, capsule), ciphertext.body, b"")

    def _delegatee(self, item: Item) -> bytes:
        return self._own(item, "public_key")


class ProxyBySecret(Proxy):
    """Here rekeygen() needs the delegatee's preprocess(), or its secret key, and no public key."""

    roles = (*Proxy.roles, "delegation")

    def preprocess(self, sk: Item) -> Item:
        """What the delegatee sends the delegator, in secret. It serves for one rekeygen()."""
        return self._item("delegation", self._native.preprocess(self._own(sk, "secret_key")) or b"")

    def _delegatee(self, item: Item) -> bytes:
        role = item.role if isinstance(item, Item) else ""
        if role == "public_key":
            raise TypeError(f"{self.name} delegates by a secret: pass preprocess(the other's sk)")
        if role == "secret_key":
            return self.preprocess(item).native
        secret = self._own(item, "delegation")
        if item.uses:
            raise ValueError("a delegation is safe for one key only; call preprocess() again")
        item.uses = 1
        return secret


class Signatures(_KeyPairs[SignatureScheme]):
    roles = ("public_key", "secret_key", "signature")

    def sign(self, sk: Item, message: Buffer) -> Item:
        made = self._native.sign(self._own(sk, "secret_key"), as_bytes(message, "the message"))
        return self._item("signature", made)

    def verify(self, pk: Item, message: Buffer, signature: Item) -> bool:
        pub, signed = self._own(pk, "public_key"), self._own(signature, "signature")
        return self._native.verify(pub, as_bytes(message, "the message"), signed)
