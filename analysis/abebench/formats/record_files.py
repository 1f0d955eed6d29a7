"""Files of records. Damage costs only its own lines, and writing loses none."""

import contextlib
import functools
import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from abebench.formats.layout import RunFiles
from abebench.formats.plan import SCHEMA
from abebench.formats.record import Record
from abebench.formats.table_id import TableId
from abebench.util.errors import InputError
from abebench.util.files import write_if_changed

log = logging.getLogger("abebench")


class _Time(BaseModel):
    samples_ns: list[float]
    launches_ns: list[float]
    median_ns: float
    unstable: bool


class _Origin(BaseModel):
    time: str


class _Stored(BaseModel):
    """What every reader of a record relies on."""

    point: str
    scheme: str
    impl: str
    params: dict[str, Any]
    backend: str | None
    rounds: int
    status: str
    reason: str
    notes: list[str]
    warnings: list[str]
    checks: dict[str, dict[str, Any]]
    ops: dict[str, _Time]
    provenance: _Origin


@functools.cache
def warn_once(text: str) -> None:
    log.warning("warning: %s", text)


def _lines(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines() if path.is_file() else []


def each_record(path: Path, warn: bool = True) -> Iterator[Record]:
    """Raises InputError for those of a newer abebench."""
    for number, line in enumerate(_lines(path), 1):
        try:
            record = json.loads(line)
            if record["schema"] > SCHEMA:
                raise InputError(f"{path}: these records come from a newer abebench")
            _Stored.model_validate(record)
        except (ValueError, KeyError, TypeError, RecursionError, ValidationError):
            if warn and line.strip():
                warn_once(f"{path}:{number}: this line is no whole record, and is left out")
        else:
            yield record


def read_records(path: Path) -> dict[str, Record]:
    """A table's records, by the key of their point."""
    return {record["point"]: record for record in each_record(path)}


def shown_tables(files: RunFiles) -> set[TableId]:
    """Names the tables whose records the run's plans use."""
    shown = set()
    for name in files.experiments():
        with contextlib.suppress(ValueError, KeyError, TypeError):  # Its readers warn of damage.
            plan = json.loads(Path(files.plan(name)).read_bytes())
            shown |= {TableId.of(name, table) for table in plan["measured_tables"]}
    return shown


def replace_records(path: Path, records: Iterable[Record], kept: Path) -> None:
    """The lines that it replaces, also damaged ones, are first added to `kept`."""

    def text(lines: Iterable[bytes]) -> bytes:
        return b"".join(line + b"\n" for line in dict.fromkeys(lines))

    new = dict.fromkeys(json.dumps(record, separators=(",", ":")).encode() for record in records)
    if gone := [line for line in _lines(path) if line.strip() and line not in new]:
        write_if_changed(kept, text(_lines(kept) + gone))
    write_if_changed(path, text(new))
