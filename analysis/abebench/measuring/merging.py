"""Checks what drivers answer, and merges the launches of one point into its record."""

import json
import math
from collections.abc import Sequence
from statistics import fmean, median
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from abebench.formats.names import OWN_IMPL
from abebench.formats.plan import SCHEMA, Point
from abebench.formats.record import Record
from abebench.formats.record_files import read_records
from abebench.impls.registry import get_impl
from abebench.measuring.launch.privacy import shareable_record
from abebench.measuring.timing.quiet import HARNESS, Floors, shared_operations, summarise
from abebench.schemes import get_scheme
from abebench.stats.intervals import failure_bound
from abebench.util.errors import JobError

__all__ = ["is_sound", "merge", "read_answer", "read_records", "unanswered"]

_Number = Annotated[float, Field(allow_inf_nan=False)]
_Count = Annotated[int, Field(ge=0)]
_Amount = Annotated[_Number, Field(ge=0)]
_Times = list[Annotated[_Number, Field(gt=0)]]
_ADDED = ("round", "launch_s", "around", "cores", "repeats")  # To a launch, by the harness.
_OF_A_LAUNCH = (*_ADDED, "waited_s")  # They are no part of a record.


class _Open(BaseModel):
    model_config = ConfigDict(extra="allow")


class _Check(_Open):
    passed: bool


class _Operation(_Open):
    samples_ns: Annotated[_Times, Field(min_length=1)]
    probes_ns: _Times | None = None
    chains_ns: _Times | None = None
    away: list[Annotated[_Number, Field(ge=0, le=1)]] | None = None

    @model_validator(mode="after")
    def _has_a_reading_for_each_sample(self) -> "_Operation":
        for name in ("probes_ns", "chains_ns", "away"):
            readings = getattr(self, name)
            if readings is not None and len(readings) != len(self.samples_ns):
                raise ValueError(f"{len(readings)} {name} for {len(self.samples_ns)} samples")
        return self


class _Failures(_Open):
    count: _Count
    trials: Annotated[int, Field(gt=0)]


class _Clock(_Open):
    ghz: Annotated[_Number, Field(gt=0)]
    counted: bool


class _Answer(_Open):
    version: Literal[1] = Field(alias="schema")
    status: Literal["ok", "failed", "skipped", "error"]
    reason: str | None = None
    notes: list[str] = []
    emulated: bool | None = None
    backend: str | None = None
    params: dict[str, int | float | str] | None = None
    checks: dict[str, _Check] = {}
    ops: dict[str, _Operation] = {}
    sizes: dict[str, _Count] = {}
    counts: dict[str, dict[str, _Count]] | None = None
    instructions: dict[str, _Count] | None = None
    clock: _Clock | None = None
    precomputed: dict[str, _Amount] | None = None
    failures: _Failures | None = None
    noise_margin_bits: _Number | None = None
    noise_rms_bits: _Number | None = None
    call_overhead_ns: _Amount | None = None
    waited_s: _Amount | None = None
    peak_rss_bytes: _Count | None = None
    provenance: dict[str, str | None] = {}


def read_answer(answer: dict[str, Any], point: Point) -> Record:
    """Raises JobError unless the answer keeps to the protocol, and to what the job asked for."""
    # JSON can spell half of a surrogate pair, which no file can hold.
    answer = json.loads(json.dumps(answer, ensure_ascii=False).encode(errors="replace"))
    try:
        launch = _Answer.model_validate(answer).model_dump(by_alias=True, exclude_none=True)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise JobError(f"the driver's record is malformed: {where}: {first['msg']}") from None
    launch = {key: value for key, value in launch.items() if key not in _ADDED}
    if launch["status"] == "ok":
        if not launch["checks"]:
            raise JobError("the driver reports times without any check")
        if point.backend not in (None, launch.get("backend")):
            raise JobError(f"the driver ran {launch.get('backend')}, not {point.backend}")
    if get_impl(point.impl).is_emulated or launch.get("emulated"):
        launch |= {"emulated": True, "ops": {}}
        launch.pop("peak_rss_bytes", None)  # It is the emulator's.
    return launch


def unanswered(status: str, reason: str) -> Record:
    return {"status": status, "reason": reason, "checks": {}, "ops": {}}


def is_sound(launch: Record) -> bool:
    return launch["status"] == "ok" and all(c["passed"] for c in launch["checks"].values())


def _union(launches: Sequence[Record], field: str) -> dict[str, Any]:
    return {key: value for launch in launches for key, value in launch.get(field, {}).items()}


def _conditions(ops: Record, launches: Sequence[Record], floors: Floors) -> Record:
    """What the probes saw. A floor is that of the whole run."""
    marks = "".join(mark for times in ops.values() for mark in times.get("quiet", []))
    if not marks:
        return {}
    named = {"driver": floors.own, HARNESS: floors.harness}
    conditions = {
        "launches": len(launches),
        "quiet_share": round(marks.count("1") / len(marks), 3),
        "floors_ns": {name: round(floor.probe_ns, 1) for name, floor in named.items() if floor},
    }
    return {"conditions": conditions}


def _merge_figures(record: Record, launches: Sequence[Record]) -> None:
    def each(field: str) -> list[Any]:
        return [launch[field] for launch in launches if field in launch]

    record["peak_rss_bytes"] = max(each("peak_rss_bytes"), default=None)
    if clocks := each("clock"):
        record["clock"] = clocks[-1] | {"ghz": median(clock["ghz"] for clock in clocks)}
    if overheads := each("call_overhead_ns"):
        record["call_overhead_ns"] = median(overheads)
    if spent := [tables["ns"] for tables in each("precomputed") if "ns" in tables]:
        record["precomputed"] = each("precomputed")[-1] | {"ns": median(spent)}
    if tallies := each("failures"):
        count, trials = (sum(tally[key] for tally in tallies) for key in ("count", "trials"))
        bound = failure_bound(min(count, trials), trials)
        record["failures"] = {"count": count, "trials": trials, "upper_bound": bound}
    if margins := each("noise_margin_bits"):
        record["noise_margin_bits"] = min(margins)
    if levels := each("noise_rms_bits"):
        top = max(levels)
        record["noise_rms_bits"] = top + math.log2(fmean(4 ** (x - top) for x in levels)) / 2


def merge(
    point: Point,
    seed: int | str,
    launches: Sequence[Record],
    origin: Record,
    floors: Floors | None = None,
) -> Record:
    """Launching stops at the first that is not sound, so the last one decides the status.

    With no floors, every sample counts. A round that was launched again repeats its trials, so
    they are counted once.
    """
    last, floors = launches[-1], floors or Floors()
    rounds = [launch for launch in launches if "repeats" not in launch]
    notes = [note for launch in launches for note in launch.get("notes", [])]
    record: Record = {
        "schema": SCHEMA,
        "backend": None,
        "threads": point.threads,
        **launches[0],
        **last,
        "scheme": point.scheme,
        "impl": point.impl,
        "point": point.key,
        "params": point.params | last.get("params", {}),
        "seed": seed,
        "rounds": len(rounds),
        "reason": last.get("reason", ""),
        "warnings": point.warnings,
        "notes": point.notes + list(dict.fromkeys(notes)),
        "checks": _union(launches, "checks"),
        "sizes": _union(launches, "sizes"),
        "provenance": origin | last.get("provenance", {}),
    }
    record = {key: value for key, value in record.items() if key not in _OF_A_LAUNCH}
    _merge_figures(record, rounds)
    assess = get_scheme(point.scheme).assess
    if assess and point.impl == OWN_IMPL and "failures" in record:
        assess(record)
    for name, check in record["checks"].items():
        if not check["passed"] and record["status"] == "ok":
            record |= {"status": "failed", "reason": f"check {name} failed: {check.get('detail')}"}
    timed = shared_operations(launches) if record["status"] == "ok" else []
    record["ops"] = {op: summarise(op, launches, floors) for op in timed}
    return shareable_record(record | _conditions(record["ops"], launches, floors))
