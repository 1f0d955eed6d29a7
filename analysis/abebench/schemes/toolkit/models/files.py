"""AES and the encrypted file, as docs/toolkit.md defines it."""

import hashlib

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from abebench.schemes.models.capsule import is_cca
from abebench.schemes.models.ring import Lines, expect

_CHUNK = 2**16


def _encrypt(key: bytes, mode: modes.CTR | modes.CBC, plaintext: bytes) -> bytes:
    return Cipher(algorithms.AES(key), mode).encryptor().update(plaintext)


def check_aes(lines: Lines) -> None:
    first = next(lines)
    for trial in lines:
        start = bytes.fromhex(trial["counter"])
        mode = modes.CTR(start) if first["params"]["cipher"] == "ctr" else modes.CBC(start)
        expected = _encrypt(bytes.fromhex(first["key"]), mode, bytes.fromhex(trial["plaintext"]))
        expect(expected.hex() == trial["ciphertext"], "a ciphertext is wrong")


def check_file(lines: Lines) -> None:
    """Takes the header's capsule as given, and writes the rest of the file again."""
    cca = is_cca(next(lines))
    for trial in lines:
        file, m, plaintext = (bytes.fromhex(trial[name]) for name in ("file", "m", "plaintext"))
        expect(file.startswith(b"CPABE\r\n\1"), "the file's start is wrong")
        header = file[: 12 + int.from_bytes(file[8:12], "little")]
        expect(header[-9] >> 7 == cca == (len(m) == 32), "a file is of another notion")
        keys = HKDF(SHA256(), 48, hashlib.sha256(header).digest(), b"abebench cpabe file").derive(m)
        body, mac = _encrypt(keys[:16], modes.CTR(bytes(16)), plaintext), AESGCM(keys[16:32])
        pieces = [header, keys[32:]]
        for index in range(len(body) // _CHUNK + 1):
            chunk = body[index * _CHUNK : (index + 1) * _CHUNK]
            nonce = (len(chunk) < _CHUNK).to_bytes(4) + index.to_bytes(8)
            pieces += [mac.encrypt(nonce, b"", chunk), chunk]
        expect(b"".join(pieces) == file, "a file is wrong")
