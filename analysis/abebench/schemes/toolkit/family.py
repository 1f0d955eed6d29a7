"""The toolkit's cipher alone, and its encryption of whole files."""

from collections.abc import Callable

from abebench.errors import InputError
from abebench.notation import parse_size
from abebench.policy.formula import MAX_LEAVES
from abebench.schemes.base import Metric, Record, Resolved, Scheme, choice, integer
from abebench.schemes.pairing.curves_model import CURVES
from abebench.schemes.toolkit import model

_DEFAULT_BYTES = 10 * 2**20
_PHASES = ("read", "policy", "cipher", "write")


def _size(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not least <= (value := parse_size(text)) <= 2**40:
            raise InputError(f"{text} is outside the limits, {least} B to 1024 GB")
        return value

    return parse


def _command_memory(op: str) -> Metric:
    def read(record: Record) -> float:
        return int(record["command_rss_bytes"][op])

    return Metric("B", f"{op}, peak memory", from_record=read)


AES_CTR = Scheme(
    name="aes-ctr",
    title="AES-128 in counter mode, on data in memory",
    parameters={"bytes": _size(1), "cipher": choice("ctr", "software-cbc")},
    operations=("encrypt",),
    extra_operations=("encrypt_kernels",),
    solve=lambda given: Resolved({"bytes": _DEFAULT_BYTES, "cipher": "ctr"} | given),
    model=model.check_aes,
    coefficients=lambda _: 1000,
    memory_bytes=lambda params: 2 * params["bytes"] + 2**26,
    seconds=lambda params: params["bytes"] / 1e8,
    plaintext_bits=lambda params: 8 * params["bytes"],
)

CPABE_FILE = Scheme(
    name="cpabe-file",
    title="whole files under bsw, by the toolkit's library or its commands",
    parameters={
        "curve": choice(*CURVES),
        "attributes": integer(1, MAX_LEAVES),
        "bytes": _size(0),
        "via": choice("library", "commands"),
    },
    operations=("keygen", "encrypt", "decrypt"),
    extra_operations=(
        *(f"{op}_{phase}" for op in ("encrypt", "decrypt") for phase in _PHASES),
        "openssl_enc",
    ),
    solve=lambda given: Resolved(
        {"curve": "bls12-381", "attributes": 6, "bytes": _DEFAULT_BYTES, "via": "library"} | given
    ),
    model=model.check_file,
    coefficients=lambda _: 100_000,
    memory_bytes=lambda _: 0,
    disk_bytes=lambda params: params["bytes"] * (4 if params["via"] == "commands" else 3),
    seconds=lambda params: params["bytes"] / 5e7,
    objects=("public_key", "secret_key", "file"),
    metrics={f"memory.{op}": _command_memory(op) for op in ("encrypt", "decrypt", "openssl_enc")},
    plaintext_bits=lambda params: 8 * params["bytes"],
)
