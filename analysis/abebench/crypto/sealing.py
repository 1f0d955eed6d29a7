"""Encrypts a message by AES-256-GCM, under a key that follows from an encapsulated secret."""

import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from abebench.crypto._native import DecryptionError, FormatError, derive_key
from abebench.crypto.items import Buffer, as_bytes

_NONCE, _TAG = 12, 16  # In bytes.


def _cipher(scheme: str, secret: bytes, mode: modes.GCM) -> Cipher[modes.GCM]:
    return Cipher(algorithms.AES(derive_key(secret, f"abebench python {scheme}")), mode)


def seal(scheme: str, secret: bytes, message: Buffer, bound: bytes) -> bytes:
    """Gives a nonce, the encrypted message, and a tag that also covers `bound`."""
    nonce = os.urandom(_NONCE)
    stream = _cipher(scheme, secret, modes.GCM(nonce)).encryptor()
    stream.authenticate_additional_data(bound)
    encrypted = stream.update(as_bytes(message, "the message")) + stream.finalize()
    return b"".join((nonce, encrypted, stream.tag))


def unseal(scheme: str, secret: bytes, body: bytes, bound: bytes) -> bytes:
    if len(body) < _NONCE + _TAG:
        raise FormatError("the ciphertext is cut short")
    stream = _cipher(scheme, secret, modes.GCM(body[:_NONCE], body[-_TAG:])).decryptor()
    stream.authenticate_additional_data(bound)
    try:
        return stream.update(memoryview(body)[_NONCE:-_TAG]) + stream.finalize()
    except InvalidTag:
        # These are the words of a refused capsule, so that nobody can tell which check failed.
        cause = "it is the wrong key, or the ciphertext was changed"
        raise DecryptionError(f"the key does not open this ciphertext: {cause}") from None
