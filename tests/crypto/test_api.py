"""abebench.crypto.scheme(): every scheme on bytes, with objects that are stored and loaded."""

import functools
import hashlib
import itertools
import json
import pickle
import random
import subprocess
import sys
import typing
import warnings
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FIXTURES

from abebench.crypto import DecryptionError, FormatError, _native, scheme
from abebench.schemes import SCHEMES

POLICY = "a and (b or c)"
# Parameters, then what a key is for, what a ciphertext is under, and a key that must fail.
AUTHORITIES = {
    **{name: ({}, ["a", "c"], POLICY, ["b", "c"]) for name in ("waters", "bsw", "fame", "rw13")},
    "fabeo": ({"curve": "bls12-381"}, ["a", "level = 5"], "a and level > 3", ["a", "level = 3"]),
    "fame-kp": ({}, POLICY, ["a", "c"], "a and b"),
    "fabeo-kp": ({}, POLICY, ["a", "c"], "a and b"),
    "ibe": ({"n": 64}, "zoë@example.org", "zoë@example.org", "zoe@example.org"),
    "lattice-cpabe": ({"n": 64, "attributes": 3}, ["a1"], "a1 and not a2", ["a1", "a2"]),
    "kpabe": ({"n": 64, "policy": "a and not b"}, "a and not b", ["a"], "a and b"),
}
PROXIES = ("bv-pre", "ntru-pre")
# What the keys and ciphertexts of python-defaults-v1 are for, where that is not as above.
STORED_LABELS = {
    "fabeo": (["a", "c"], POLICY),
    "lattice-cpabe": (["a1", "a3"], "a1 and not a2"),
    "kpabe": ("a1 and not a2", ["a1"]),
}


def quietly(name, **params):
    with warnings.catch_warnings(action="ignore"):
        return scheme(name, **params)


def opener(name):
    params = AUTHORITIES[name][0] if name in AUTHORITIES else {"n": 64}
    if name == "bv-pre":
        params = {"n": 256}  # The least that holds a capsule.
    return quietly(name, as_published=name == "ntru-pre", **params)


@functools.cache
def objects(name):
    """Each kind of object of a scheme, from which use() gets b"text"."""
    s = opener(name)
    if name in AUTHORITIES:
        _, holds, under, _ = AUTHORITIES[name]
        pk, msk = s.setup()
        return {
            "pk": pk,
            "sk": s.keygen(pk, msk, holds),
            "c": s.encrypt(pk, b"text", under),
            "msk": msk,
        }
    (pk, sk), (other_pk, other_sk) = s.keygen(), s.keygen()
    if name == "gpv":
        return {"pk": pk, "sk": sk, "signature": s.sign(sk, b"text")}
    to = s.preprocess(other_sk) if name == "bv-pre" else other_pk
    return {"pk": pk, "sk": other_sk, "rk": s.rekeygen(sk, to), "c": s.encrypt(pk, b"text")}


def use(name, s, found):
    if name in AUTHORITIES:
        _, holds, under, _ = AUTHORITIES[name]
        s.keygen(found["pk"], replace(found["msk"]), holds)
        s.encrypt(found["pk"], b"", under)
        return s.decrypt(found["pk"], found["sk"], found["c"])
    if name == "gpv":
        s.sign(found["sk"], b"")
        return b"text" if s.verify(found["pk"], b"text", found["signature"]) else None
    s.encrypt(found["pk"], b"")
    return s.decrypt(found["sk"], s.reencrypt(found["rk"], found["c"]))


ALL = [*AUTHORITIES, *PROXIES, "gpv"]


def test_every_scheme_is_there_but_for_the_benchmarks():
    assert sorted(ALL) == _native.scheme_names()
    for name in SCHEMES.keys() - set(ALL):
        with pytest.raises(ValueError, match="only a benchmark"):
            scheme(name)


@pytest.mark.parametrize("name", ALL)
def test_stored_objects_work_in_another_instance(name):
    s = opener(name)
    loaded = {key: s.load(bytes(item)) for key, item in objects(name).items()}
    assert loaded == objects(name) and use(name, s, loaded) == b"text"


@pytest.mark.parametrize("name", ALL)
def test_objects_of_format_version_1_still_work(name):
    stored = json.loads((FIXTURES / f"python-v1/{name}.json").read_text())
    s = quietly(name, **stored["params"])
    with pytest.warns(UserWarning, match="as published"):
        loaded = {key: s.load(bytes.fromhex(text)) for key, text in stored["objects"].items()}
    assert use(name, s, loaded) == b"text"


@pytest.mark.parametrize("name", ALL)
def test_objects_that_release_0_1_stored_at_its_defaults_open_through_the_same_call(name):
    """Release 0.1 wrote these files with scheme(name). They must never be made again."""
    s, folder = quietly(name), FIXTURES / "python-defaults-v1" / name
    with warnings.catch_warnings(action="ignore"):
        old = {path.name: s.load(path.read_bytes()) for path in folder.iterdir()}
    if name == "gpv":
        for signature in (old["signature"], s.sign(old["sk"], b"text")):
            assert s.verify(old["pk"], b"text", signature)
            assert not s.verify(old["pk"], b"texts", signature)
    elif name in PROXIES:
        assert s.decrypt(old["sk"], old["reencrypted"]) == b"text"
        for sealed in (old["c"], s.encrypt(old["pk"], b"text")):
            assert s.decrypt(old["own_sk"], sealed) == b"text"
        for rk in (old["rk"], s.rekeygen(old["own_sk"], old["delegatee"])):
            assert s.decrypt(old["sk"], s.reencrypt(rk, old["c"])) == b"text"
    else:
        holds, under = STORED_LABELS.get(name, AUTHORITIES[name][1:3])
        pk, issued = old["pk"], s.keygen(old["pk"], old["msk"], holds)
        for sk, sealed in itertools.product(
            (old["sk"], issued), (old["c"], s.encrypt(pk, b"text", under))
        ):
            assert s.decrypt(pk, sk, sealed) == b"text"
        assert name != "ibe" or issued == old["sk"]


@pytest.mark.parametrize("name", ALL)
def test_a_scheme_and_its_objects_can_be_pickled(name):
    s, found = pickle.loads(pickle.dumps((opener(name), objects(name))))
    assert s.params == opener(name).params and use(name, s, found) == b"text"


@pytest.mark.parametrize("name", AUTHORITIES)
def test_messages_of_any_length_open_only_with_the_right_key(name):
    s, (_, holds, under, fails) = opener(name), AUTHORITIES[name]
    pk, msk = s.setup()
    right, wrong = s.keygen(pk, msk, holds), s.keygen(pk, msk, fails)
    strangers = s.keygen(*s.setup(), holds)
    for size in (0, 1, 100_001):
        message = random.Random(size).randbytes(size)
        sealed = s.encrypt(pk, message, under)
        assert s.decrypt(pk, right, sealed) == message
        for key in (wrong, strangers):
            with pytest.raises(DecryptionError):
                s.decrypt(pk, key, sealed)


@pytest.mark.parametrize("name", PROXIES)
def test_a_ciphertext_makes_as_many_hops_as_were_asked_for(name):
    s = quietly(name, as_published=True, hops=2, r=8)
    users = [s.keygen() for _ in range(3)]
    sealed = s.encrypt(users[0][0], b"news")
    for (_, sk), (pk, next_sk) in itertools.pairwise(users):
        rk = s.rekeygen(sk, next_sk if name == "bv-pre" else pk)
        sealed = s.load(bytes(s.reencrypt(rk, sealed)))
        assert s.decrypt(next_sk, sealed) == b"news"
    with pytest.raises(DecryptionError):
        s.decrypt(users[0][1], sealed)
    with pytest.raises(ValueError, match="hops=2"):
        s.reencrypt(rk, sealed)


def test_a_delegation_serves_once():
    s = scheme("bv-pre")
    pk, sk = s.keygen()
    delegation = s.load(bytes(s.preprocess(s.keygen()[1])))
    s.rekeygen(sk, delegation)
    with pytest.raises(ValueError, match="one key only"):
        s.rekeygen(sk, s.load(bytes(delegation)))
    with pytest.raises(TypeError, match="delegates by a secret"):
        s.rekeygen(sk, pk)


def test_a_signature_is_for_one_message_and_one_key():
    s, found = opener("gpv"), objects("gpv")
    assert not s.verify(found["pk"], b"texts", found["signature"])
    assert not s.verify(s.keygen()[0], b"text", found["signature"])


def test_an_identity_gets_the_same_key_from_a_stored_master_key():
    s = quietly("ibe", as_published=True, n=64)
    pk, msk = s.setup()
    first = s.keygen(pk, msk, "x")
    assert s.keygen(pk, s.load(bytes(msk)), "x") == first


def damaged(data, dice):
    at = dice.randrange(len(data)) if dice.random() < 0.5 else dice.randrange(min(len(data), 40))
    return dice.choice([
        data[:at],
        data[:at] + bytes([data[at] ^ 1 << dice.randrange(8)]) + data[at + 1 :],
        data[:at] + b"\xff" * 8 + data[at:],
    ])  # fmt: skip


@pytest.mark.parametrize("name", ALL)
@settings(max_examples=15)
@given(dice=st.randoms(use_true_random=True))
def test_damage_is_found_on_loading(name, dice):
    stored = bytes(dice.choice(list(objects(name).values())))
    with pytest.raises(FormatError):
        opener(name).load(damaged(stored, dice))


def resealed(stored, dice):
    """A damaged payload under a right checksum, in the envelope of docs/formats.md."""
    payload_at = 6 + stored[5] + 8
    data = stored[:payload_at] + damaged(stored[payload_at:-8], dice)
    return data + hashlib.shake_256(b"abebench checksum\0" + data).digest(8)


@pytest.mark.parametrize("name", ALL)
def test_damage_under_a_right_checksum_raises_or_changes_nothing(name):
    s, dice, raised = opener(name), random.Random(name), 0
    for _ in range(60):
        found = dict(objects(name))
        key = dice.choice(list(found))
        if dice.random() < 0.7:
            stored = bytes(replace(found[key], native=resealed(found[key].native, dice)))
        else:
            stored = resealed(bytes(found[key]), dice)
        try:
            assert use(name, s, found | {key: s.load(stored)}) in (b"text", None)
        except (ValueError, TypeError) as error:
            raised += "checksum" not in str(error)
    assert raised > 30


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda s, o: scheme("fabio"), ValueError, "did you mean 'fabeo'"),
        (lambda s, o: scheme("fabeo", curve="p256"), ValueError, "curve: unknown value"),
        (lambda s, o: s.keygen(o["pk"], o["msk"], "abc"), TypeError, "a list of strings"),
        (lambda s, o: s.encrypt(o["pk"], "text", "a"), TypeError, "encode it first"),
        (lambda s, o: s.encrypt(o["pk"], b"", "a and"), ValueError, "expected"),
        (lambda s, o: s.encrypt(o["msk"], b"", "a"), TypeError, "but got <fabeo master key>"),
        (lambda s, o: s.decrypt(o["pk"], o["sk"], bytes(o["c"])), TypeError, "with load"),
        (
            lambda s, o: quietly("fabeo", curve="bn254").load(bytes(o["sk"])),
            FormatError,
            "other parameters",
        ),
        (lambda s, o: scheme("bsw").load(bytes(o["sk"])), FormatError, "fabeo"),
        (lambda s, o: s.decrypt(o["pk"], o["sk"], replace(o["c"], body=b"")), FormatError, "short"),
    ],
)
def test_a_mistake_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(opener("fabeo"), objects("fabeo"))


def test_an_error_that_quotes_bytes_which_are_not_utf_8_keeps_its_type_and_cause():
    data = b"ABEB\x01\x02\xff\xfe" + bytes(8)
    with pytest.raises(FormatError, match=r"found a \\xff\\xfe"):
        opener("fabeo").load(data + hashlib.shake_256(b"abebench checksum\0" + data).digest(8))
    found, cut_within_a_letter = objects("fabeo"), "a" + "é" * 60 + " b"
    with pytest.raises(ValueError, match="needs double quotes"):
        opener("fabeo").keygen(found["pk"], found["msk"], [cut_within_a_letter])


def test_the_lattice_schemes_refuse_what_they_cannot_do():
    s, found = opener("lattice-cpabe"), objects("lattice-cpabe")
    for policy, message in (
        ("a1 or a2", "is an AND"),
        ("a9", "unknown"),
        ("a1 and not a1", "both"),
    ):
        with pytest.raises(ValueError, match=message):
            s.encrypt(found["pk"], b"", policy)
    pk, msk = s.setup(["red", "green", "blue"])
    assert s.decrypt(pk, s.keygen(pk, msk, ["red"]), s.encrypt(pk, b"x", "not green")) == b"x"
    s, found = opener("kpabe"), objects("kpabe")
    deep = functools.reduce(lambda inner, _: f"({inner}) xor ({inner} and b)", range(4), "a xor b")
    with pytest.raises(ValueError, match="too much noise"):
        s.keygen(found["pk"], found["msk"], deep)


def test_insecure_parameters_warn():
    with pytest.warns(UserWarning, match="root Hermite factor"):
        scheme("bv-pre", n=64)


def test_each_overload_names_the_class_that_its_schemes_have():
    hints = [typing.get_type_hints(each) for each in typing.get_overloads(scheme)]
    promised = {name: hint["return"] for hint in hints for name in typing.get_args(hint["name"])}
    assert len(promised) > 10
    assert {name: type(quietly(name, as_published=True)) for name in promised} == promised


def test_the_stubs_describe_the_module():
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--follow-imports=silent",
        "--config-file=",
    ]
    program = (
        "from abebench.crypto import scheme\n"
        "from abebench.crypto.pairing import PairingGroup, G1, G2, pair\n"
        "group = PairingGroup(); g = group.random(G1)\n"
        "reveal_type(pair(g ** (1 / group.random()), group.generator(G2)))\n"
        "g * group.generator(G2)\n"
    )
    printed = subprocess.run([*command, "-c", program], capture_output=True, text=True).stdout
    assert '_native.GT"' in printed and "5: error" in printed and "Found 1 error" in printed
