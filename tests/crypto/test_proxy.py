"""scheme("bv-pre") as it is by default: its calls, its refusals and its stored objects."""

import itertools
import pickle

import pytest
from support import FIXTURES

from abebench.crypto import DecryptionError, FormatError, scheme
from abebench.schemes.pre.models.hra import Capsules

pytestmark = pytest.mark.filterwarnings("ignore:.*(as published|bits of security|Hermite)")
SMALL = {"n": 256, "hops": 2}


@pytest.mark.filterwarnings("error")
def test_the_default_resists_honest_reencryptions_at_128_bits():
    pre = scheme("bv-pre")
    assert pre.security.notion == "hra" and pre.security.bits >= 128
    (alice_pk, alice), (_, bob) = pre.keygen(), pre.keygen()
    rk = pre.load(bytes(pre.rekeygen(alice, pre.load(bytes(pre.preprocess(bob))))))
    sealed = pre.load(bytes(pre.encrypt(pre.load(bytes(alice_pk)), b"news")))
    moved = pre.load(bytes(pre.reencrypt(rk, sealed)))
    assert pre.decrypt(alice, sealed) == pre.decrypt(pre.load(bytes(bob)), moved) == b"news"
    assert pre.reencrypt(rk, sealed).native != moved.native


def test_a_ciphertext_makes_as_many_hops_as_were_asked_for():
    pre = scheme("bv-pre", n=256, hops=3)
    users = [pre.keygen() for _ in range(4)]
    sealed = pre.encrypt(users[0][0], b"news")
    for (_, sk), (_, next_sk) in itertools.pairwise(users):
        sealed = pre.load(bytes(pre.reencrypt(pre.rekeygen(sk, next_sk), sealed)))
        assert pre.decrypt(next_sk, sealed) == b"news"
    sealed.uses = 0  # The capsule counts too.
    with pytest.raises(ValueError, match="as often as hops allows"):
        pre.reencrypt(pre.rekeygen(next_sk, sk), sealed)


def test_mismatched_keys_are_refused_by_name():
    pre = scheme("bv-pre", **SMALL)
    (alice_pk, alice), (bob_pk, bob) = pre.keygen(), pre.keygen()
    rk, sealed = pre.rekeygen(alice, bob), pre.encrypt(alice_pk, b"news")
    with pytest.raises(ValueError, match="ciphertexts of another public key"):
        pre.reencrypt(rk, pre.encrypt(bob_pk, b"news"))
    for sk, ciphertext in (bob, sealed), (alice, pre.reencrypt(rk, sealed)):
        with pytest.raises(DecryptionError, match="another user's key"):
            pre.decrypt(sk, ciphertext)


def test_the_two_forms_do_not_mix():
    pre, paper = scheme("bv-pre", **SMALL), scheme("bv-pre", as_published=True, **SMALL)
    (_, sk), (paper_pk, paper_sk) = pre.keygen(), paper.keygen()
    with pytest.raises(DecryptionError, match="refuses a ciphertext of the notion CPA"):
        pre.decrypt(sk, paper.encrypt(paper_pk, b"news"))
    with pytest.raises(ValueError, match="refuses a delegation of the notion CPA"):
        pre.rekeygen(sk, paper.preprocess(paper_sk))


def test_an_object_with_a_narrower_flood_is_refused():
    pre = scheme("bv-pre", **SMALL)
    with pytest.warns(match="too narrow"):
        weak = scheme("bv-pre", **pre.params | {"flood": pre.params["flood"] - 1})
    with pytest.raises(FormatError, match="other parameters"):
        pre.load(bytes(weak.keygen()[0]))


@pytest.mark.parametrize("published", [True, False])
def test_no_copy_of_a_delegation_serves_again(published):
    pre = scheme("bv-pre", as_published=published, **SMALL)
    sk = pre.keygen()[1]
    stored = bytes(pre.preprocess(pre.keygen()[1]))
    pre.rekeygen(sk, pre.load(stored))
    other = pickle.loads(pickle.dumps(pre))
    with pytest.raises(ValueError, match="one key only"):
        other.rekeygen(sk, other.load(stored))


@pytest.mark.parametrize("backend", [{}, {"backend": "portable"}], ids=["best", "portable"])
def test_stored_objects_still_open(backend):
    """A change in any hash or draw would lock these files. They must never be made again."""
    pre = scheme("bv-pre", **SMALL, **backend)
    folder = FIXTURES / "python-v2" / "bv-pre"
    kept = {path.name: pre.load(path.read_bytes()) for path in folder.iterdir()}
    for hop in range(3):
        assert pre.decrypt(kept[f"sk{hop}"], kept[f"c{hop}"]) == b"text"
    for hop in range(2):  # The key from user 1 to user 2 serves both fresh and forwarded capsules.
        sealed = kept["c1"] if hop else pre.encrypt(kept["pk1"], b"text")
        assert pre.decrypt(kept["sk2"], pre.reencrypt(kept["rk1"], sealed)) == b"text"

    seeds = [kept[f"sk{hop}"].native[-40:-8] for hop in range(3)]
    shared = pre._native(kept["c0"].form).decapsulate(kept["sk0"].native, kept["c0"].native)
    stored = [kept[f"c{hop}"].native for hop in range(3)]
    Capsules(kept["c0"].form.params).check(seeds, stored, shared)
