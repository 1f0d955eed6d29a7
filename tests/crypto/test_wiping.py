"""Searches the memory of a process for secrets that should be gone."""

import copy
import os
import pickle
import struct
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from support import FIXTURES

from abebench.crypto import scheme
from abebench.crypto.pairing import PairingGroup

SCENES = Path(__file__).with_name("wiping_scenes.py")


def found_in(pid, needles):
    """Names those in any writable memory: blocks in use, freed ones, and the stacks."""
    found = set()
    with Path(f"/proc/{pid}/mem").open("rb", buffering=0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            span, access, *_ = line.split()
            start, end = (int(address, 16) for address in span.split("-"))
            if "w" in access:
                contents = os.pread(memory.fileno(), end - start, start)
                found |= {name for name, needle in needles.items() if needle in contents}
    return found


def left_by(*scene, in_memory=None):
    """Names what the scene leaves. Each secret must be found while it lives.

    `in_memory` gives the library's own form of a part of the master key.
    """
    needles = {}
    command = [sys.executable, SCENES, *scene]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        while (line := child.stdout.readline().split())[0] != b"end":
            name = f"{line[0].decode()} {len(needles)}"
            secret = bytes(255 - byte for byte in bytes.fromhex(line[1].decode()))
            # The frame's start and its checksum are no secrets. Freeing overwrites a block's start.
            new = {name: secret[-32:-16] if len(secret) > 32 else secret[16:]}
            if in_memory and name.startswith("master_key"):
                new["master key in memory"] = in_memory(secret[14 + secret[5] : -8])
            assert found_in(child.pid, new) == new.keys()
            needles |= new
            os.write(child.stdin.fileno(), b"\n")
        left = found_in(child.pid, needles)
        os.write(child.stdin.fileno(), b"\n")
    assert needles and child.returncode == 0
    return left


def test_the_search_finds_a_plain_copy_that_was_freed():
    assert left_by("plain copy") == {"secret_key 0"}


def test_keys_on_pairings_leave_nothing():
    def beta(stored):  # In Montgomery's form.
        order = PairingGroup("bls12-381").order()
        return ((int.from_bytes(stored[:32]) << 256) % order).to_bytes(32, "little")

    assert not left_by("pairings", in_memory=beta)


def test_a_trapdoor_and_its_keys_leave_nothing():
    def rho(stored):  # It follows one element. Its coefficients take 7 bits there, and here 64.
        params = scheme("ibe").params
        bits = int.from_bytes(stored[params["n"] * params["k"] // 8 :][:56], "little")
        return struct.pack("48q", *((bits >> 7 * i & 127 ^ 64) - 64 for i in range(16, 64)))

    assert not left_by("identities", in_memory=rho)


def test_a_delegation_and_its_keys_leave_nothing():
    assert not left_by("proxy")


def test_a_key_of_the_first_release_leaves_nothing():
    assert not left_by("old key", FIXTURES / "python-defaults-v1/bsw/sk")


def test_a_secret_item_is_still_a_value():
    abe = scheme("fabeo")
    pk, msk = abe.setup()
    sk = abe.keygen(pk, msk, ["a"])
    sealed, plain = abe.encrypt(pk, b"text", "a"), bytes(sk.native)
    assert type(plain) is type(bytes(sk)) is type(pk.native) is bytes
    assert hash(sk.native) == hash(plain) and sk != msk
    copies = [pickle.loads(pickle.dumps(sk, n)) for n in range(pickle.HIGHEST_PROTOCOL + 1)]
    copies += [copy.copy(sk), copy.deepcopy(sk), replace(sk), replace(sk, native=plain)]
    assert copies == [sk] * len(copies) and abe.decrypt(pk, sk, sealed) == b"text"
    del sk
    while copies:
        assert abe.decrypt(pk, copies.pop(), sealed) == b"text"
    assert any(plain)  # The caller's own bytes are left alone.
