"""The metrics that a table can show, and how each is read from parameters or a record."""

import functools
import itertools
from collections.abc import Callable
from typing import Any

from abebench.formats.record import Params, Record
from abebench.schemes.base import Metric, Scheme
from abebench.util.errors import InputError, unknown


def _field(*path: str) -> Callable[[dict[str, Any]], Any]:
    def read(source: Any) -> Any:
        for key in path:
            source = source[key]
        if source is None:
            raise KeyError(path)
        return source

    return read


def _throughput(bits: Callable[[Params], float], op: str) -> Callable[[Record], list[float]]:
    times = _field("ops", op, "launches_ns")
    return lambda record: [1e9 * bits(record["params"]) / ns for ns in times(record)]


def _time(op: str) -> Metric:
    return Metric("ns", op, per_launch=_field("ops", op, "launches_ns"), operation=op)


def _size(name: str) -> Metric:
    return Metric("B", name, from_record=_field("sizes", name), exact=True, steady=True)


def _cycles(op: str) -> Callable[[Record], list[float]]:
    times, ghz = _field("ops", op, "launches_ns"), _field("clock", "ghz")
    return lambda record: [ns * ghz(record) for ns in times(record)]


def _clock_note(record: Record) -> str:
    if record["clock"]["counted"]:
        return "cycles are the time at the rate of the cycle counter"
    return "cycles are estimated: there is no counter, so a chain of additions gave the clock rate"


@functools.cache
def metrics_of(scheme: Scheme) -> dict[str, Metric]:
    found = {
        "peak_rss": Metric("B", "peak memory", from_record=_field("peak_rss_bytes")),
        "precomputed.time": Metric("ns", "precomputation", from_record=_field("precomputed", "ns")),
        "precomputed.bytes": Metric("B", "tables", from_record=_field("precomputed", "bytes")),
        "call_overhead": Metric("ns", "empty call", from_record=_field("call_overhead_ns")),
    }
    for key in scheme.parameters.keys() & {"n", "k"}:
        found[f"params.{key}"] = Metric(
            "bits" if key == "k" else "", key, from_params=_field(key), exact=True
        )
    for key, formula in scheme.formulas.items():
        found[f"formula.{key}"] = Metric(formula.unit, key, from_params=formula.compute, exact=True)
    for key in scheme.objects:
        found[f"size.{key}"] = _size(key)
    for op in scheme.operations + scheme.extra_operations:
        found[f"time.{op}"] = _time(op)
        found[f"instructions.{op}"] = Metric(
            "instr.",
            op,
            from_record=_field("instructions", op),
            note=lambda _: "instructions under emulation, which are no measure of time",
            steady=True,
        )
        if scheme.clocked:
            found[f"cycles.{op}"] = Metric(
                "cycles", op, per_launch=_cycles(op), note=_clock_note, operation=op
            )
        if scheme.plaintext_bits:
            read = _throughput(scheme.plaintext_bits, op)
            found[f"throughput.{op}"] = Metric("bit/s", op, per_launch=read, operation=op)
    counted = scheme.counted_operations or scheme.operations
    for op, kind in itertools.product(counted, scheme.counted):
        title, count = f"{op} {kind.upper()}", _field("counts", op, kind)
        found[f"count.{op}.{kind}"] = Metric("", title, from_record=count, exact=True, steady=True)
    if "decrypt" in scheme.operations:
        passed = _field("checks", "round_trip", "passed")
        found["check.round_trip"] = Metric(
            "", "decrypts", from_record=lambda r: int(passed(r)), exact=True
        )
    if scheme.assess:
        for name, unit, title, path in [
            ("margin", "bits", "margin", ["noise_margin_bits"]),
            ("predicted_margin", "bits", "predicted margin", ["predicted_margin_bits"]),
            ("failures", "", "failures", ["failures", "count"]),
            ("trials", "", "trials", ["failures", "trials"]),
            ("failure_bound", "", "failure rate below", ["failures", "upper_bound"]),
        ]:
            found[f"noise.{name}"] = Metric(unit, title, from_record=_field(*path))
    return found | dict(scheme.metrics)


def get_metric(scheme: Scheme, name: str) -> Metric:
    kind, _, part = name.partition(".")
    if scheme.foreign and kind == "time":
        return _time(part)
    if scheme.foreign and kind == "size":
        return _size(part)
    known = metrics_of(scheme)
    if name not in known:
        if f"time.{name}" in known:
            raise InputError(f"unknown metric '{name}'; did you mean 'time.{name}'?", "metric")
        raise InputError(f"{scheme.name}: {unknown('metric', name, known)}", "metric")
    return known[name]
