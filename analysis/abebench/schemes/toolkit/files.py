"""The encryption of whole files, as the GPU CP-ABE paper times it."""

from dataclasses import replace

from abebench.formats.record import Params, Record
from abebench.policy.formula import MAX_LEAVES
from abebench.schemes.base import (
    AUTHORITY_NOTIONS,
    Figures,
    Metric,
    Needs,
    Resolved,
    Scheme,
    Wording,
)
from abebench.schemes.pairing import bsw
from abebench.schemes.pairing.family import CURVE_SECURITY
from abebench.schemes.pairing.models.curves import CURVES
from abebench.schemes.toolkit.family import DEFAULT_BYTES, PAPER
from abebench.schemes.toolkit.models.files import check_file
from abebench.util.parsers import choice, integer, size_from

_DEFAULTS: Params = {
    "curve": "bls12-381",
    "attributes": 6,
    "bytes": DEFAULT_BYTES,
    "via": "library",
}
_PHASES = ("read", "policy", "cipher", "write")


def _command_memory(op: str) -> Metric:
    def read(record: Record) -> float:
        return int(record["command_rss_bytes"][op])

    return Metric("B", f"{op}, peak memory", from_record=read)


SCHEME = Scheme(
    name="cpabe-file",
    title="whole files under bsw, by the toolkit's library or its commands",
    parameters={
        "curve": choice(*CURVES),
        "attributes": integer(1, MAX_LEAVES),
        "bytes": size_from(0),
        "via": choice("library", "commands", "installed"),
        "notion": choice(*AUTHORITY_NOTIONS),
    },
    operations=("keygen", "encrypt", "decrypt"),
    solve=lambda given: Resolved(_DEFAULTS | given),
    model=check_file,
    defaults=_DEFAULTS,
    security=replace(CURVE_SECURITY, notion="cpa", safe_notion="cca"),
    programs={"openssl": "openssl_enc"},
    needs=Needs(
        coefficients=lambda _: 100_000,
        memory_bytes=lambda _: 0,
        disk_bytes=lambda params: params["bytes"] * (3 if params["via"] == "library" else 4),
        seconds=lambda params: params["bytes"] / 5e7,
    ),
    figures=Figures(
        extra_operations=(
            *(f"{op}_{phase}" for op in ("encrypt", "decrypt") for phase in _PHASES),
            "openssl_enc",
        ),
        objects=("public_key", "secret_key", "file"),
        metrics={
            f"memory.{op}": _command_memory(op) for op in ("encrypt", "decrypt", "openssl_enc")
        },
        plaintext_bits=lambda params: 8 * params["bytes"],
    ),
    wording=Wording(
        why_absent={
            "openssl_enc": "openssl is timed only beside the commands, where it is installed"
        },
        spoken={
            "via=installed": "through the commands that users type",
            "via=commands": "through the commands",
            "via=library": "through the library",
        },
        references=(bsw.SOURCE, PAPER),
    ),
)
