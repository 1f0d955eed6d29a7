"""Notions, mismatched keys, and the stored form of what the default schemes make."""

import functools
import warnings
from dataclasses import replace

import msgpack
import pytest
from support import FIXTURES

from abebench.crypto import DecryptionError, FormatError, _native, scheme

POLICY = "a and (b or c)"
# What a key is for, and what a ciphertext is under.
LABELS = {
    **dict.fromkeys(("waters", "bsw", "fame", "fabeo", "rw13"), (["a", "c"], POLICY)),
    **dict.fromkeys(("fame-kp", "fabeo-kp"), (POLICY, ["a", "c"])),
    "ibe": ("zoë", "zoë"),
    "lattice-cpabe": (["a1"], "a1 and not a2"),
    "kpabe": ("a1 and not a2", ["a1"]),
}
# The fixtures of the lattice schemes have a small ring, to keep them small.
SMALL = {
    "ibe": {"n": 64, "base": 256},
    "lattice-cpabe": {"n": 64, "base": 256, "attributes": 2},
    "kpabe": {"n": 64},
}


def quietly(call, *arguments, **named):
    with warnings.catch_warnings(action="ignore"):
        return call(*arguments, **named)


def made_by(s):
    holds, under = LABELS[s.name]
    pk, msk = s.setup()
    return pk, msk, s.keygen(pk, msk, holds), s.encrypt(pk, b"text", under)


@functools.cache
def default(name):
    with warnings.catch_warnings(action="error"):
        s = scheme(name)
        return s, [s.load(bytes(item)) for item in made_by(s)]


@pytest.mark.parametrize("name", LABELS)
def test_by_default_a_scheme_resists_chosen_ciphertexts_at_128_bits(name):
    s, (pk, _, sk, sealed) = default(name)
    assert s.security.bits >= 128 and s.security.notion == "cca"
    assert s.decrypt(pk, sk, sealed) == b"text"


@pytest.mark.parametrize("name", LABELS)
def test_the_keys_of_two_authorities_do_not_mix(name):
    """That holds by the algebra too, where the objects do not say whose they are."""
    s, ours = default(name)
    theirs = made_by(s)
    for hidden in (False, True):
        pk, _, sk, sealed = (replace(x, authority=b"") if hidden else x for x in ours)
        other_pk, other_msk, other_sk, other_sealed = (
            replace(x, authority=b"") if hidden else x for x in theirs
        )
        with pytest.raises(ValueError, match="master key is of another authority"):
            s.keygen(pk, other_msk, LABELS[name][0])
        cause = "wrong key" if hidden else "another authority"
        for mixed in ((other_pk, sk, sealed), (pk, other_sk, sealed), (pk, sk, other_sealed)):
            with pytest.raises(DecryptionError, match=cause):
                s.decrypt(*mixed)


@pytest.mark.parametrize("name", LABELS)
def test_the_published_form_refuses_another_authoritys_master_key(name):
    s = quietly(scheme, name, as_published=True, **SMALL.get(name, {}))
    pk, stranger = (replace(s.setup()[i], authority=b"") for i in (0, 1))
    with pytest.raises(ValueError, match="another authority"):
        s.keygen(pk, stranger, LABELS[name][0])


def test_a_key_refuses_a_ciphertext_of_a_weaker_notion():
    s, (pk, _, sk, sealed) = default("fabeo")
    # The attacker runs the published encryption under the victim's own public key.
    weaker = replace(pk, form=replace(pk.form, params={"curve": "bls12-381"}, notion="cpa"))
    with pytest.warns(UserWarning, match="has the notion CPA"):
        forged = s.load(bytes(s.encrypt(weaker, b"mine", POLICY)))
    for public in (pk, weaker):
        with pytest.raises(DecryptionError, match="has the notion CCA, and refuses"):
            s.decrypt(public, sk, forged)
    with pytest.raises(DecryptionError, match="wrong key"):
        s.decrypt(pk, sk, replace(forged, form=sealed.form))


def test_no_part_of_a_stored_ciphertext_can_be_changed():
    s, (pk, _, sk, sealed) = default("fabeo")
    contents = _native.unwrap("python fabeo", "", bytes(sealed))
    for at in range(len(contents)):
        changed = contents[:at] + bytes([contents[at] ^ 1 << at % 8]) + contents[at + 1 :]
        with pytest.raises((FormatError, DecryptionError)):
            s.decrypt(pk, sk, quietly(s.load, _native.wrap("python fabeo", "", changed)))


def test_a_ciphertext_does_not_tell_of_the_policy_that_sized_its_parameters():
    s = quietly(scheme, "kpabe", n=64, policy="oncology and not intern")
    assert b"oncology" not in bytes(s.encrypt(s.setup()[0], b"", []))


def test_an_object_keeps_its_parameters_when_the_defaults_change(monkeypatch):
    stored = [bytes(item) for item in default("fabeo")[1]]
    monkeypatch.setattr("abebench.crypto.choosing.SAFE_BITS", 100)
    later = scheme("fabeo")
    assert later.params["curve"] == "bn254"
    with pytest.warns(UserWarning, match="other parameters than this call now gives"):
        pk, _, sk, sealed = map(later.load, stored)
    assert later.decrypt(pk, sk, sealed) == b"text"


def test_a_call_that_names_other_parameters_refuses_the_object():
    _, (pk, *_) = default("fabeo")
    assert scheme("fabeo", curve="bls12-381", attributes=3).load(bytes(pk)) == pk
    other = quietly(scheme, "fabeo", curve="bn254")
    for use in (lambda: other.load(bytes(pk)), lambda: other.encrypt(pk, b"", "a")):
        with pytest.raises(FormatError, match="other parameters"):
            use()


def test_an_object_of_release_0_1_is_loaded_with_a_warning_and_stays_as_published():
    s, folder = scheme("fabeo"), FIXTURES / "python-defaults-v1/fabeo"
    with pytest.warns(UserWarning, match=r"public key is of the scheme as published \(CPA\)"):
        pk = s.load((folder / "pk").read_bytes())
    with pytest.warns(UserWarning, match="as published"):
        sk, sealed = map(s.load, [(folder / "sk").read_bytes(), bytes(s.encrypt(pk, b"x", POLICY))])
    assert s.decrypt(pk, sk, sealed) == b"x"


def test_an_object_of_release_0_1_opens_whatever_the_estimator_now_chooses():
    """A higher level stands for a later estimator, which asks for a larger ring."""
    stored = (FIXTURES / "python-defaults-v1/bv-pre/pk").read_bytes()
    later = quietly(scheme, "bv-pre", security=200, as_published=True)
    assert later.params["n"] > later.load(stored).form.params["n"] == 512


def test_a_newer_format_is_named():
    head = msgpack.packb({"version": 3})
    stored = _native.wrap("python fabeo", "", len(head).to_bytes(8, "little") + head)
    with pytest.raises(FormatError, match="version 3 comes from a newer abebench"):
        scheme("fabeo").load(stored)


def test_ntru_makes_keys_only_as_published():
    with pytest.raises(ValueError, match="as_published=True"):
        quietly(scheme, "ntru-pre").keygen()
    assert quietly(scheme, "ntru-pre", as_published=True).keygen()


@pytest.mark.parametrize("backend", [{}, {"backend": "portable"}], ids=["best", "portable"])
@pytest.mark.parametrize("name", LABELS)
def test_capsules_and_ibe_keys_of_format_version_2_are_made_again_bit_for_bit(name, backend):
    """A change in the order of any draw would lock these files. They must never be made again."""
    s = quietly(scheme, name, **SMALL.get(name, {}), **backend)
    folder = FIXTURES / "python-v2" / name
    pk, msk, sk, sealed = (
        quietly(s.load, (folder / key).read_bytes()) for key in ("pk", "msk", "sk", "c")
    )
    issued = s.keygen(pk, msk, LABELS[name][0])
    assert s.decrypt(pk, sk, sealed) == s.decrypt(pk, issued, sealed) == b"text"
    assert name != "ibe" or issued == sk


def test_a_capsule_does_not_depend_on_the_number_of_threads():
    one, three = (quietly(scheme, "kpabe", n=64, threads=threads) for threads in (1, 3))
    pk, _, sk, sealed = made_by(one)
    assert three.decrypt(pk, sk, sealed) == b"text"
