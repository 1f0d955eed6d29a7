"""Brings a run's folder in line with a call, so that Snakemake redoes what is out of date."""

import atexit
import json
import os
import shutil
import stat
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from abebench.formats.layout import RunFiles
from abebench.formats.record import Record
from abebench.formats.record_files import each_record, read_records
from abebench.formats.table_id import TableId
from abebench.impls import build
from abebench.impls.registry import RECIPES
from abebench.measuring.reuse import stored_records
from abebench.planning.batches import Batch
from abebench.planning.config.experiment import Experiment
from abebench.util.errors import InputError
from abebench.util.files import write_if_changed

_PAPER = "the paper's config"


def _read_object(path: str) -> dict[str, Any] | None:
    """None if the file is missing or damaged."""
    try:
        value = json.loads(Path(path).read_bytes())
    except (OSError, ValueError):
        return None
    return value if isinstance(value, dict) else None


def enter_a_copy(files: RunFiles) -> None:
    """For a call that only looks: it may then prepare the run as any other call does."""
    scratch = Path(tempfile.mkdtemp(prefix="abebench-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    for part in (files.folder, files.tables(""), ".snakemake/metadata", ".snakemake/incomplete"):
        if Path(part).is_dir():
            shutil.copytree(part, scratch / part, ignore_dangling_symlinks=True)
    for path in scratch.rglob("*"):  # The run may be read-only.
        path.chmod(path.stat().st_mode | stat.S_IWUSR)
    os.chdir(scratch)


def _ignores_case(files: RunFiles) -> bool:
    return Path(files.folder, ".LOCK").exists()


def _require_distinct(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(name.lower(), name)) != name:
            raise InputError(f"this file system cannot tell '{name}' from '{other}'; rename one")


def sources_of(experiments: Mapping[str, Experiment]) -> dict[str, str]:
    """Relative to the working folder, so that it can move."""
    return {name: os.path.relpath(e.path) if e.path else _PAPER for name, e in experiments.items()}


def claim_names(
    files: RunFiles, experiments: Mapping[str, Experiment], sources: Mapping[str, str], home: Path
) -> None:
    """Refuses a config whose name, by accident, is that of another one in the run."""
    owners = _read_object(files.configs) or {}
    for name, experiment in experiments.items():
        owner = owners.get(name, sources[name])
        is_there = owner == _PAPER or (home / owner).exists()
        if owner != sources[name] and is_there and not experiment.has_own_id:
            raise InputError(
                f"the run '{files.name}' has an experiment '{name}' from {owner}, not from "
                f"{sources[name]}; give one of them an 'id', or choose another --run"
            )
    if _ignores_case(files):
        tables = (f"{name}/{t.name}" for name, e in experiments.items() for t in e.plan.tables)
        _require_distinct([*owners, *experiments, *tables])
    write_if_changed(files.configs, json.dumps(owners | dict(sources)))


def retry_builds(files: RunFiles, impls: Iterable[str]) -> set[str]:
    """Those that failed though their tool is there, have gained CUDA, or have a damaged stamp."""
    retried = set()
    for impl in impls:
        stamp = _read_object(files.driver(impl))
        failed = stamp is None or (stamp.get("missing") and RECIPES[impl].find_tool())
        if stamp and stamp.get("cuda_failure"):
            failed = (driver := build.built(impl)) and not driver.cuda_failure
        if failed and Path(files.driver(impl)).exists():
            Path(files.driver(impl)).unlink()
            retried.add(impl)
    return retried


def _tables(files: RunFiles, batch: Batch) -> dict[str, dict[str, Record]]:
    return {table: read_records(Path(files.records(*table.split("/")))) for table in batch.owners}


def is_measured(files: RunFiles, batch: Batch) -> bool:
    """Whether each of its tables has just the records of its points."""
    return all(
        found.keys() == batch.owners[TableId(t)].keys()
        for t, found in _tables(files, batch).items()
    )


def has_failed(files: RunFiles, name: str, batch: Batch) -> bool:
    """Whether a launch did not come to an end, or the outcome of the checks is damaged."""
    verified = files.verified(*name.split("/"))
    records = (record for found in _tables(files, batch).values() for record in found.values())
    damaged = Path(verified).exists() and _read_object(verified) is None
    return damaged or any(record["status"] == "error" for record in records)


def _stamp(record: Record) -> tuple[object, ...]:
    return record.get("identity"), record["provenance"]["time"], json.dumps(record["ops"])


class Reuse:
    """Knows the records from before a call, to say afterwards which of them it has shown."""

    def __init__(self, files: RunFiles) -> None:
        self._files = files
        self._earlier = set(map(_stamp, stored_records(files).values()))

    def lines(self, tables: Iterable[str]) -> list[str]:
        lines = []
        for table in tables:
            records = each_record(Path(self._files.records(*table.split("/"))), warn=False)
            ran = [record for record in records if record["status"] != "skipped"]
            times = Counter(r["provenance"]["time"][:16] for r in ran if _stamp(r) in self._earlier)
            if times:
                when = " and ".join(time.replace("T", " ") for time in sorted(times))
                lines.append(
                    f"reused: {table}: {times.total()} of {len(ran)} points, from {when} UTC"
                )
        return lines + ["Add --again to measure them anew."] * bool(lines)
