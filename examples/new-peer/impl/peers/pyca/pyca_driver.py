"""The driver for `aes-ctr` in the cryptography package."""

import json
import random
import sys
import time
from typing import Any

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes


def by_definition(aes: algorithms.AES, data: bytes) -> bytes:
    """Counter mode from the counter 0, by single blocks."""
    counters = b"".join(i.to_bytes(16) for i in range(len(data) // 16 + 1))
    stream = Cipher(aes, modes.ECB()).encryptor().update(counters)[: len(data)]
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))


def measure(job: dict[str, Any]) -> dict[str, Any]:
    rng = random.Random(f"{job['seed']} {job['round']}")
    aes, data = algorithms.AES(rng.randbytes(16)), rng.randbytes(job["params"]["bytes"])
    expected, right = by_definition(aes, data), True
    samples: list[int] = []
    end = time.perf_counter() + job["budget_s"]
    while len(samples) < 2 or time.perf_counter() < end:
        start = time.perf_counter_ns()
        output = Cipher(aes, modes.CTR(bytes(16))).encryptor().update(data)
        samples.append(time.perf_counter_ns() - start)
        right &= output == expected
    return {
        "status": "ok",
        "backend": "portable",
        "checks": {"timed_outputs": {"passed": right}},
        "ops": {"encrypt": {"samples_ns": samples[1:]}},  # The first is a warm-up.
    }


def answer(job: dict[str, Any]) -> dict[str, Any]:
    if job["task"] == "describe":
        return {"status": "ok", "schemes": ["aes-ctr"], "backends": ["portable"]}
    if (job["task"], job["scheme"]) != ("measure", "aes-ctr"):
        return {"status": "error", "reason": "this driver only measures aes-ctr"}
    if job.get("backend") not in (None, "portable") or job["params"]["cipher"] != "ctr":
        return {"status": "skipped", "reason": "this driver has only portable counter mode"}
    return measure(job)


for line in sys.stdin:
    print(json.dumps({"schema": 1, **answer(json.loads(line))}), flush=True)
