"""The program whose memory test_wiping.py searches. It stops after each line that it prints."""

import pickle
import sys
from dataclasses import replace
from pathlib import Path

from abebench.crypto import scheme, sealing
from abebench.crypto._native import SecretBytes

INVERT = bytes(range(255, -1, -1))


def show(what, secret=b""):
    """Shows a secret inverted, which leaves no copy of it."""
    print(what, secret.translate(INVERT).hex(), flush=True)
    input()


def stored_and_read(s, item):
    """SecretBytes() also wipes the bytes that it is given, which are the caller's to wipe."""
    item = s.load(SecretBytes(bytes(item)))
    return replace(pickle.loads(SecretBytes(pickle.dumps(item))))


def with_authority(s, key_label, label):
    pk, msk = s.setup()
    msk = stored_and_read(s, msk)
    sk = stored_and_read(s, s.keygen(pk, msk, key_label))
    sealed = s.encrypt(pk, b"text", label)
    derive_key = sealing.derive_key

    def showing(secret, info):
        key = derive_key(secret, info)
        show("secret", secret)
        show("aes_key", key)
        return key

    sealing.derive_key = showing
    assert s.decrypt(pk, sk, sealed) == b"text"
    show("master_key", msk.native)
    show("secret_key", sk.native)
    return pk, sealed


def with_proxy(s):
    (pk, sk), (_, other) = s.keygen(), s.keygen()
    delegation = stored_and_read(s, s.preprocess(other))
    rk = stored_and_read(s, s.rekeygen(stored_and_read(s, sk), delegation))
    sealed = s.reencrypt(rk, s.encrypt(pk, b"text"))
    assert s.decrypt(other, sealed) == b"text"
    for item in (sk, other, delegation, rk):
        show(item.role, item.native)
    return pk, sealed


def with_old_key(s, path):
    with Path(path).open("rb", buffering=0) as file:
        file.readinto(stored := bytearray(1 << 20))
        size = file.tell()
    item = s.load(memoryview(stored)[:size])
    stored[:] = bytes(len(stored))
    show("secret_key", item.native)


def with_plain_copy(s):
    """The control. A copy that nobody wipes must still be found."""
    native = s.keygen()[1].native
    _copies = [bytes(native) for _ in range(9)]
    show("secret_key", native)


SCENES = {
    "pairings": ("bsw", lambda s: with_authority(s, ["a", "b"], "a and b")),
    "identities": ("ibe", lambda s: with_authority(s, "me", "me")),
    "proxy": ("bv-pre", with_proxy),
    "old key": ("bsw", lambda s: with_old_key(s, sys.argv[2])),
    "plain copy": ("gpv", with_plain_copy),
}

if __name__ == "__main__":
    name, scene = SCENES[sys.argv[1]]
    opened = scheme(name)
    public = scene(opened)  # The scheme and the public objects live on.
    show("end")
