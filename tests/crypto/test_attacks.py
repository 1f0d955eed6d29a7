"""Attacks on the schemes with an authority. Each works as published, and fails by default.

An attacker has the public key, her own secret key and the stored formats, and sees whether
`decrypt` raises.
"""

import hashlib
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import gmpy2
import numpy as np
import pytest

from abebench.crypto import DecryptionError, scheme
from abebench.crypto._native import Label
from abebench.crypto.authorities import _bound
from abebench.crypto.sealing import seal, unseal
from abebench.schemes.models.oracle import hash_to_ring, stream
from abebench.schemes.models.ring import Ring

BOTH_FORMS = pytest.mark.parametrize("published", [True, False], ids=["published", "default"])


def opened(name, published):
    with warnings.catch_warnings(action="ignore" if published else "error"):
        return scheme(name, as_published=published)


def shake(domain, *parts):
    return hashlib.shake_256(domain.encode() + b"\0" + b"".join(parts)).digest(32)


def payload(frame):
    return frame[6 + frame[5] + 8 : -8]


def reframed(frame, contents):
    data = frame[: 6 + frame[5] + 8] + contents
    return data + shake("abebench checksum", data)[:8]


def unpacked(data, bits, count):
    values = [int(x) for x in gmpy2.unpack(gmpy2.mpz(int.from_bytes(data, "little")), bits)]
    return values + [0] * (count - len(values))


def packed(values, bits):
    return int(gmpy2.pack(values, bits)).to_bytes(len(values) * bits // 8, "little")


def elements(s, ciphertext):
    n, k = s.params["n"], s.params["k"]
    data = payload(ciphertext.native)
    values = unpacked(data, k, 8 * len(data) // k)
    return [values[i : i + n] for i in range(0, len(values), n)]


def short_key(s, key, m):
    data, n = payload(key.native), s.params["n"]
    bits = 8 * len(data) // (m * n)
    values = np.array(unpacked(data, bits, m * n))
    return (values - (values >> bits - 1 << bits)).reshape(m, n)


def accepts(s, pk, sk, honest, contents, secret):
    """Whether a capsule of the attacker's opens, around a message that she seals with `secret`."""
    forged = replace(honest, native=reframed(honest.native, contents))
    forged.body = seal(s.name, secret, b"mine", _bound(forged))
    try:
        return s.decrypt(pk, sk, s.load(bytes(forged))) == b"mine"
    except DecryptionError:
        return False


@BOTH_FORMS
def test_failed_decryptions_give_away_an_ibe_key(published):
    s = opened("ibe", published)
    n, k, q = s.params["n"], s.params["k"], int(s.params["q"])
    pk, msk = s.setup()
    sk, honest = s.keygen(pk, msk, "victim"), s.encrypt(pk, b"", "victim")
    m = len(elements(s, honest)) - 1
    # Her plaintext is all zeros, and she knows the secret that either form makes of it.
    seed = shake("abebench kem", shake("abebench kem ibe", pk.native), bytes(n // 8), b"victim")
    secret = bytes(4 * n) if published else stream(seed, 0)(32)

    def coefficient(i):
        """With C0 = (1, 0, ...), coefficient i of the phase is that of c1 less that of the key."""
        low, high = 0, q // 2
        while high - low > 1:
            values = [1] + [0] * ((m + 1) * n - 1)
            values[m * n + i] = middle = (low + high) // 2
            if accepts(s, pk, sk, honest, packed(values, k), secret):
                low = middle
            else:
                high = middle
        return low - q // 4

    found, real = [coefficient(i) for i in range(3)], list(short_key(s, sk, m)[0][:3])
    assert found == (real if published else [-(q // 4)] * 3)


LATTICES = {  # What a key is for, and the native label of a ciphertext that it opens.
    "ibe": ("x", Label("x")),
    "lattice-cpabe": (["a1"], Label(signs=[1, 0, 0, 0, 0, -1])),
    "kpabe": ("a1 and not a2", Label(signs=[1, -1])),
}


@BOTH_FORMS
@pytest.mark.parametrize("name", LATTICES)
def test_a_capsule_with_a_little_more_noise_opens(name, published):
    """How much more it bears is a linear equation for the key."""
    s, (holds, label) = opened(name, published), LATTICES[name]
    pk, msk = s.setup()
    sk = s.keygen(pk, msk, holds)
    secret, capsule = s._native(pk.form).encapsulate(pk.native, label)
    honest, contents = replace(pk, role="ciphertext", names=(), native=capsule), payload(capsule)
    assert accepts(s, pk, sk, honest, contents, secret)
    element_bytes = s.params["n"] * s.params["k"] // 8
    for start in (len(contents) % element_bytes, len(contents) - element_bytes):
        nudged = bytearray(contents)
        nudged[start] ^= 1  # The lowest bit of the first element, and of the last.
        assert accepts(s, pk, sk, honest, bytes(nudged), secret) == published


def read_with_kernel(s, keys, ciphertext, identity):
    """Short solutions D of A x = 0 give D e over the integers, and so e, s and the message."""
    n, q = s.params["n"], int(s.params["q"])
    ring, (*c0, c1) = Ring(n, q), elements(s, ciphertext)
    first, *others = (short_key(s, key, len(c0)) for key in keys)
    kernel = np.array(others) - first
    products = np.array([ring.centre(ring.dot(c0, (row % q).tolist())) for row in kernel])
    twist = np.exp(1j * np.pi * np.arange(n) / n)
    matrices, images = np.fft.fft(kernel * twist), np.fft.fft(products * twist)
    slots = np.linalg.pinv(matrices.transpose(2, 0, 1)) @ images.T[:, :, None]
    noise = np.rint((np.fft.ifft(slots[:, 1, 0]) / twist).real).astype(int).tolist()
    mask = ring.multiply(
        hash_to_ring(n, [q], "abebench ibe", identity.encode()), ring.combine(c0[1], -1, noise)
    )
    return [int(abs(x) > q // 4) for x in ring.centre(ring.combine(c1, -1, mask))]


@BOTH_FORMS
def test_an_authority_that_reloads_its_master_key_exposes_every_identity(published):
    s = opened("ibe", published)
    pk, msk = s.setup()
    stored, sealed = bytes(msk), s.encrypt(pk, b"for the victim", "victim")
    keys = [s.keygen(pk, s.load(stored), "eve") for _ in range(len(elements(s, sealed)) + 2)]
    mu = read_with_kernel(s, keys, sealed, "victim")
    if published:
        assert unseal("ibe", packed(mu, 32), sealed.body, sealed.native) == b"for the victim"
    else:
        assert all(key == keys[0] for key in keys)
        seed = shake("abebench kem", shake("abebench kem ibe", pk.native), packed(mu, 1), b"victim")
        with pytest.raises(DecryptionError):
            unseal("ibe", stream(seed, 0)(32), sealed.body, _bound(sealed))


def test_an_ibe_key_follows_from_the_master_key_and_the_identity_alone():
    s = opened("ibe", False)
    pk, msk = s.setup()
    stored = bytes(msk)
    with ThreadPoolExecutor(4) as pool:
        keys = list(pool.map(lambda i: s.keygen(pk, msk, f"user {i % 2}"), range(8)))
    assert keys[::2] == [keys[0]] * 4 and keys[0].native != keys[1].native
    assert bytes(msk) == stored
    portable = scheme("ibe", backend="portable")
    assert portable.keygen(pk, portable.load(stored), "user 0") == keys[0]


def test_a_published_master_key_gives_one_key_for_an_identity_by_default():
    """The keys that it has issued stay, and it derives the others."""
    old, s = opened("ibe", True), opened("ibe", False)
    pk, msk = old.setup()
    before = old.keygen(pk, msk, "before")
    stored = bytes(msk)
    with pytest.warns(UserWarning, match="as published"):
        copies = [s.load(stored), s.load(stored)]
    first, second = (s.keygen(pk, copy, "after") for copy in copies)
    assert first == second and s.keygen(pk, copies[0], "before") == before
    assert bytes(copies[0]) == stored
    assert s.decrypt(pk, first, s.encrypt(pk, b"text", "after")) == b"text"
