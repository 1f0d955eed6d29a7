"""The driver for OpenFHE's BGV re-encryption. It runs in the wheel's own Python, 3.10 or 3.12.

Times include the Python call, whose cost is reported too. Encoding the plaintext and reading it
back are left off the clock, which favours OpenFHE.
"""

import binascii
import gc
import hashlib
import json
import math
import random
import re
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from statistics import median
from time import perf_counter_ns, thread_time_ns
from timeit import repeat
from typing import Any

import openfhe

SAMPLES, BATCH, MAX_BITS = 15, 4, 60
STATISTICAL_BITS, QUERIES = 40, 2**20
BLOCK, HALF_BLOCK = bytes(4096), bytes(2048)

Record = dict[str, Any]


class CheckError(Exception):
    """Holds the name of the check and what it found."""


def modulus_bits(params: Record) -> int:
    """Up to two bits more than k, where that adds no digit and so costs OpenFHE no time.

    Its public-key delegation is noisier than that of the re-encryption paper. At exactly k bits,
    about one re-encryption in a thousand decrypts wrongly at (n, r, k) = (512, 4, 18) and
    (1024, 16, 30).
    """
    k: int = params["k"]
    spare: int = -k % params["r"]
    return min(k + min(spare, 2), MAX_BITS)


def floods(params: Record) -> bool:
    return params.get("notion") == "hra"


def make_context(params: Record) -> Any:
    settings = openfhe.CCParamsBGVRNS()
    settings.SetSecurityLevel(openfhe.SecurityLevel.HEStd_NotSet)
    settings.SetKeySwitchTechnique(openfhe.KeySwitchTechnique.BV)
    settings.SetScalingTechnique(openfhe.ScalingTechnique.FIXEDMANUAL)
    if floods(params):  # It then chooses the modulus itself.
        settings.SetPREMode(openfhe.ProxyReEncryptionMode.NOISE_FLOODING_HRA)
        settings.SetPRENumHops(params["hops"])
        settings.SetStatisticalSecurity(STATISTICAL_BITS)
        settings.SetNumAdversarialQueries(QUERIES)
    else:
        settings.SetPREMode(openfhe.ProxyReEncryptionMode.INDCPA)
        settings.SetFirstModSize(modulus_bits(params))
    settings.SetMultiplicativeDepth(0)
    settings.SetRingDim(params["n"])
    settings.SetDigitSize(params["r"])
    settings.SetPlaintextModulus(params["p"])
    context = openfhe.GenCryptoContext(settings)
    for feature in ("PKE", "KEYSWITCH", "LEVELEDSHE", "PRE"):
        context.Enable(getattr(openfhe.PKESchemeFeature, feature))
    return context


class Chain:
    """Users with fresh keys, and one message's ciphertext for each."""

    def __init__(self, context: Any, params: Record, rng: random.Random) -> None:
        self.context, self.p = context, params["p"]
        self.users = [context.KeyGen() for _ in range(params["hops"] + 1)]
        self.keys = [
            context.ReKeyGen(a.secretKey, b.publicKey)
            for a, b in zip(self.users, self.users[1:], strict=False)
        ]
        self.message = [rng.randrange(self.p) for _ in range(params["n"])]
        centred = [x - self.p if 2 * x > self.p else x for x in self.message]
        self.plaintext = context.MakeCoefPackedPlaintext(centred)
        self.ciphertexts = [context.Encrypt(self.users[0].publicKey, self.plaintext)]
        # With the delegator's public key, a re-encryption first adds an encryption of zero.
        self.sources = [(user.publicKey,) if floods(params) else () for user in self.users]
        for hop, key in enumerate(self.keys):
            last = self.ciphertexts[-1]
            if floods(params) and hop > 0:  # Dropping a prime takes the last flood with it.
                last = context.ModReduce(last)
            self.ciphertexts.append(context.ReEncrypt(last, key, *self.sources[hop]))

    def is_message(self, plaintext: Any) -> bool:
        return [x % self.p for x in plaintext.GetCoefPackedValue()] == self.message

    def opens(self, user: Any, ciphertext: Any) -> bool:
        return self.is_message(self.context.Decrypt(user.secretKey, ciphertext))


def look_at_core() -> list[float]:
    """Times a hash that fills the core's issue slots, and a checksum that waits for each byte."""
    loops = (lambda: hashlib.sha512(BLOCK), lambda: binascii.crc_hqx(HALF_BLOCK, 0))
    return [1e9 * min(repeat(loop, number=1, repeat=3)) for loop in loops]


def sample(
    function: Callable[..., Any],
    inputs: list[tuple[Any, ...]],
    is_right: Callable[[int, Any], bool],
    budget_s: float,
) -> Record:
    """A sample is one pass over the inputs, so that the looks lie close around the timed calls."""
    rows: list[tuple[float, ...]] = []
    end = perf_counter_ns() + budget_s * 1e9
    while len(rows) < 2 or (len(rows) <= SAMPLES and perf_counter_ns() < end):
        before, processor, start = look_at_core(), thread_time_ns(), perf_counter_ns()
        outputs = [function(*arguments) for arguments in inputs]
        spent = perf_counter_ns() - start
        away = max(1 - (thread_time_ns() - processor) / spent, 0)
        rows.append((spent / len(inputs), *map(max, before, look_at_core()), away))
        if not all(is_right(i, output) for i, output in enumerate(outputs)):
            raise CheckError("timed_outputs", "a timed output is wrong")
        del outputs
    columns = zip(*rows[1:], strict=True)
    return dict(zip(("samples_ns", "probes_ns", "chains_ns", "away"), columns, strict=True))


def time_operations(context: Any, chains: list[Chain], budget_s: float) -> Record:
    def keygen_is_right(i: int, user: Any) -> bool:
        return chains[i].opens(user, context.Encrypt(user.publicKey, chains[i].plaintext))

    def opens_for(user: int) -> Callable[[int, Any], bool]:
        return lambda i, ciphertext: chains[i].opens(chains[i].users[user], ciphertext)

    operations: dict[str, tuple[Any, Callable[[Chain], Any], Callable[[int, Any], bool]]] = {
        "keygen": (context.KeyGen, lambda c: (), keygen_is_right),
        "rekeygen": (
            context.ReKeyGen,
            lambda c: (c.users[0].secretKey, c.users[1].publicKey),
            lambda i, key: opens_for(1)(
                i, context.ReEncrypt(chains[i].ciphertexts[0], key, *chains[i].sources[0])
            ),
        ),
        "encrypt": (context.Encrypt, lambda c: (c.users[0].publicKey, c.plaintext), opens_for(0)),
        "reencrypt": (
            context.ReEncrypt,
            lambda c: (c.ciphertexts[0], c.keys[0], *c.sources[0]),
            opens_for(1),
        ),
        "decrypt": (
            context.Decrypt,
            lambda c: (c.users[-1].secretKey, c.ciphertexts[-1]),
            lambda i, plaintext: chains[i].is_message(plaintext),
        ),
    }
    share = budget_s / len(operations)
    return {
        name: sample(function, [arguments(c) for c in chains], is_right, share)
        for name, (function, arguments, is_right) in operations.items()
    }


def empty_call_ns(context: Any) -> float:
    """The cost of a Python call. Not timed against a budget, which one stall could use up."""
    calls = 64
    return median(repeat(context.GetRingDimension, number=calls, repeat=SAMPLES)) * 1e9 / calls


def measure(job: Record) -> Record:
    params = job["params"]
    too_wide = not floods(params) and (params["k"] > MAX_BITS or "primes" in params)
    if too_wide or job.get("backend") not in (None, "portable"):
        reason = "OpenFHE runs here with one prime of up to 60 bits, on its portable back end"
        return {"status": "skipped", "reason": reason}
    try:
        start = perf_counter_ns()
        context = make_context(params)
        precomputed = {"ns": perf_counter_ns() - start}
        rng = random.Random(f"{job['seed']} {job['round']}")
        chains = [Chain(context, params, rng) for _ in range(BATCH)]
    except RuntimeError as error:
        return {"status": "skipped", "reason": f"OpenFHE refuses these parameters: {error}"}

    # OpenFHE picks its own prime, and has its own error width and ternary secrets.
    q = int(context.GetModulus())
    ran = params | {"k": q.bit_length(), "q": q if q <= 2**53 else str(q), "sigma": 3.19}
    record: Record = {"params": ran, "precomputed": precomputed}
    if floods(params):  # It tells the product of its primes only as a float.
        record["params"] = params | {"sigma": 3.19}
        if round(math.log2(q)) != params["k"]:
            reason = f"OpenFHE chose a modulus of {math.log2(q):.0f} bits, and not k={params['k']}"
            return {"status": "skipped", "reason": reason}
    elif ran["k"] != params["k"]:
        record["notes"] = [f"OpenFHE ran at k={ran['k']}, with as many digits, to decrypt reliably"]
    try:
        for chain in chains:
            if not all(map(chain.opens, chain.users, chain.ciphertexts)):
                raise CheckError(
                    "round_trip", "a message decrypts wrongly; OpenFHE needs a larger k"
                )
        if all(chain.opens(chain.users[1], chain.ciphertexts[0]) for chain in chains):
            raise CheckError("wrong_key", "another user's key decrypts")
        ops = time_operations(context, chains, job["budget_s"])
    except CheckError as error:
        name, detail = error.args
        checks = {name: {"passed": False, "detail": detail}}
        return record | {
            "status": "failed",
            "reason": f"check {name} failed: {detail}",
            "checks": checks,
        }
    return record | {
        "status": "ok",
        "checks": {name: {"passed": True} for name in ("round_trip", "wrong_key", "timed_outputs")},
        "ops": ops,
        "call_overhead_ns": empty_call_ns(context),
        "sizes": {
            name: len(openfhe.Serialize(value, openfhe.BINARY))
            for name, value in {
                "secret_key": chains[0].users[0].secretKey,
                "public_key": chains[0].users[0].publicKey,
                "rekey": chains[0].keys[0],
                "ciphertext": chains[0].ciphertexts[0],
            }.items()
        },
    }


def answer(job: Record) -> Record:
    if job["task"] == "describe":
        record: Record = {"status": "ok", "schemes": ["bv-pre"], "backends": ["portable"]}
    elif job["task"] == "measure" and job["scheme"] == "bv-pre":
        record = measure(job)
    else:
        record = {"status": "skipped", "reason": "this driver only measures the scheme bv-pre"}
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return {
        "schema": 1,
        "impl": "openfhe",
        "backend": "portable",
        "threads": 1,
        **{key: job.get(key) for key in ("scheme", "params", "seed")},
        "peak_rss_bytes": int(peak[1]) * 1024 if peak else None,
        "provenance": {"library": f"openfhe {version('openfhe')}", "compiler": "the makers' wheel"},
        **record,
    }


if __name__ == "__main__":
    gc.disable()
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
