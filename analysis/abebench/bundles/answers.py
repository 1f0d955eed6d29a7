"""Finds the point that each line of a bundle's records is about, from the bundle alone."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from abebench.formats.names import GPU_BACKEND, OWN_IMPL
from abebench.formats.plan import Group, Point
from abebench.measuring.launch.process import json_lines
from abebench.util.errors import InputError, JobError
from abebench.util.files import JsonObject


@dataclass(frozen=True)
class Reply:
    """A job and its answer as they came back, before any check of their form."""

    point: Point
    job: JsonObject  # Empty if the jobs did not come back.
    answer: JsonObject  # Empty if the script did not get that far.


def _lines(path: Path) -> list[JsonObject]:
    try:
        with path.open("rb") as file:
            return list(json_lines(file))
    except JobError as error:
        raise InputError(f"{path}: {error}") from None


def _is_about(record: JsonObject, point: Point) -> bool:
    params = record.get("params")
    same = isinstance(params, dict) and point.params.items() <= params.items()
    return same and record.get("scheme") == point.scheme


def _stored_jobs(path: Path, points: list[Point]) -> list[tuple[Point, JsonObject]]:
    known = {point.key: point for point in points}
    try:
        return [(known[Point.model_validate(job).key], job) for job in _lines(path)]
    except (KeyError, ValidationError):
        raise InputError(f"{path}: these jobs belong to another bundle") from None


def _inferred_jobs(
    records: list[JsonObject], points: list[Point]
) -> list[tuple[Point, JsonObject]]:
    """Matches records to points by their order, for a file that came back without its jobs."""

    def fits(record: JsonObject, point: Point) -> bool:
        if "scheme" not in record:  # The driver crashed.
            return True
        ran = record.get("backend", point.backend)
        same_device = (ran == GPU_BACKEND) == (point.on_gpu)
        return same_device and point.backend in (None, ran) and _is_about(record, point)

    left = iter(points)
    found = [next((point for point in left if fits(record, point)), None) for record in records]
    return [(point, {}) for point in found if point]


def read_replies(
    folder: Path, name: str, group: Group, seed: int | str, index: int | None = None
) -> list[Reply]:
    """Reads the file of round `index`, or that of the digests. Raises InputError."""
    asked, path = folder / "jobs" / name, folder / "records" / name
    points = [point for point in group.points if point.impl == OWN_IMPL]
    if index and index % 2:
        points.reverse()
    if not path.exists():
        jobs = _stored_jobs(asked, points) if asked.exists() else []
        return [Reply(point, job, {}) for point, job in jobs]

    records = _lines(path)
    if asked.exists():
        jobs = _stored_jobs(asked, points)
    elif index == 0 or len(records) >= len(points):
        jobs = [(point, {}) for point in points]
    else:
        # A skipped job does not name its back end, and round 0 has said the same of its point.
        records = [record for record in records if record.get("status") != "skipped"]
        jobs = _inferred_jobs(records, points)
    if len(records) != len(jobs):
        raise InputError(f"{path}: it has {len(records)} records for {len(jobs)} jobs")
    for line, ((point, _), record) in enumerate(zip(jobs, records, strict=True), 1):
        is_ours = (str(record.get("seed")), record.get("round")) == (str(seed), index or 0)
        if not (is_ours and _is_about(record, point)) and record.get("status") != "error":
            raise InputError(f"{path}:{line}: this record answers another job or bundle")
    return [Reply(point, job, record) for (point, job), record in zip(jobs, records, strict=True)]
