"""The transform of Fujisaki and Okamoto, as docs/formats.md defines it under "Capsules"."""

from abebench.schemes.models.oracle import Read, digest, stream
from abebench.schemes.models.ring import Line, expect


def is_cca(keys: Line) -> bool:
    return bool(keys["params"].get("notion") == "cca")


def frame(kind: str, params: str, fields: bytes) -> bytes:
    head = b"ABEB\1" + bytes([len(kind)]) + kind.encode()
    body = head + digest("abebench params", params.encode())[:8] + fields
    return body + digest("abebench checksum", body)[:8]


def authority_digest(scheme: str, keys: Line, public_key: bytes) -> bytes:
    """Checks the vectors' public key against the frame that the model made, and digests it."""
    expect(keys.get("public_key") == public_key.hex(), "public_key is not the public key's frame")
    return digest(f"abebench kem {scheme}", public_key)


def coins(authority: bytes, trial: Line, plaintext: bytes, label: bytes) -> Read:
    """Checks a trial's secret, and returns the rest of its stream."""
    read = stream(digest("abebench kem", authority + plaintext + label), 0)
    expect(trial.get("secret") == read(32).hex(), "the secret does not follow from the plaintext")
    return read


def expect_remade(name: str, same: bool) -> None:
    expect(same, f"{name} does not follow from the capsule's coins")
