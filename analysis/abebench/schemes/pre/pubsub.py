"""Publish/subscribe through a broker that re-encrypts: Section 9 of the re-encryption paper."""

import itertools

from abebench.formats.record import Params, Record
from abebench.schemes.base import Figures, Metric, Needs, Rating, Resolved, Scheme, Wording
from abebench.schemes.lattice.moduli import coefficient_bytes
from abebench.schemes.lattice.security import ring_security
from abebench.schemes.models.ring import Lines
from abebench.schemes.pre import bv, ntru
from abebench.schemes.pre.solver import windows_for_level
from abebench.util.errors import InputError
from abebench.util.parsers import choice, integer, size_from

_PRE = {scheme.name: scheme for scheme in (bv.SCHEME, ntru.SCHEME)}
_DEFAULTS: Params = {"pre": "bv-pre", "subscribers": 100, "bytes": 1024, "delivers": "objects"}
_MOST_BYTES = 2**30


def _solve(given: Params) -> Resolved:
    of_broker = _DEFAULTS | {key: given[key] for key in _DEFAULTS if key in given}
    scheme = _PRE[of_broker["pre"]]
    rest = {key: given[key] for key in given if key not in of_broker}
    if of_broker["bytes"] > _MOST_BYTES:
        raise InputError("a payload may have up to 1 GB", "bytes")
    for key in rest.keys() - scheme.parameters.keys():
        raise InputError(f"{scheme.name} has no parameter '{key}'", key)
    resolved = scheme.solve({"r": "auto"} | rest)
    resolved.params |= of_broker
    return resolved


def _model(lines: Lines) -> None:
    """Checks the vectors, which are those of the scheme of re-encryption."""
    first = next(lines)
    _PRE[first["params"]["pre"]].model(itertools.chain([first], lines))


def _kept_coefficients(params: Params) -> int:
    """Counts the coefficients of each subscriber's keys and two of its capsules."""
    return int(params["subscribers"] * params["n"] * (2 * -(-params["k"] // params["r"]) + 5))


def _rate(record: Record) -> list[float]:
    return [1e9 / ns for ns in record["ops"]["deliver"]["launches_ns"]]


def _assess(record: Record) -> None:
    assess = _PRE[record["params"]["pre"]].figures.assess
    assert assess
    assess(record)


def _security(params: Params, secret: str) -> Rating:
    security = _PRE[params["pre"]].security
    assert security
    return security.rate(params, secret)


SCHEME = Scheme(
    name="pubsub",
    title="publish/subscribe: a broker re-encrypts each message's key for every subscriber",
    parameters={
        "pre": choice(*_PRE),
        "subscribers": integer(1, 100_000),
        "bytes": size_from(1),
        "delivers": choice("objects", "bytes"),
        **ntru.SCHEME.parameters,
        **bv.SCHEME.parameters,
    },
    operations=("publish", "deliver", "receive", "latency_p50", "latency_p99"),
    solve=_solve,
    model=_model,
    threaded=True,
    defaults=_DEFAULTS,
    security=ring_security(
        _security,
        lambda given, solve: windows_for_level({"r": "auto"} | given, solve),
        safe_notion="hra",
    ),
    needs=Needs(
        coefficients=lambda params: _PRE[params["pre"]].needs.coefficients(params),
        memory_bytes=lambda p: (
            _kept_coefficients(p) * coefficient_bytes(p) + 4 * p["bytes"] + 2**26
        ),
        seconds=lambda params: 1.2e-8 * _kept_coefficients(params) + 2e-8 * params["bytes"],
        coefficient_s=bv.SCHEME.needs.coefficient_s,
    ),
    figures=Figures(
        objects=("delivery", "sent", "subscriber"),
        metrics={"deliveries": Metric("1/s", "deliveries", per_launch=_rate, operation="deliver")},
        assess=_assess,
    ),
    wording=Wording(unnamed=bv.SCHEME.wording.unnamed, references=bv.SCHEME.wording.references),
)
