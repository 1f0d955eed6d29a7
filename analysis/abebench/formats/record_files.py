"""Files of records. Damage costs only its own lines, and writing loses none."""

import contextlib
import functools
import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from abebench.formats.layout import RunFiles
from abebench.formats.record import Record
from abebench.formats.table_id import TableId
from abebench.formats.versions import RECORD
from abebench.util.files import write_if_changed

log = logging.getLogger("abebench")


_RELIED_ON = Record.__required_keys__
_RECORD = TypeAdapter(Record)


def _require_whole(record: Any) -> None:
    """Checks what every reader relies on. Other fields may be a user's own, of any form."""
    _RECORD.validate_python({key: record[key] for key in _RELIED_ON})
    if not isinstance(record["provenance"]["time"], str):
        raise TypeError("a record's time is text")


@functools.cache
def warn_once(text: str) -> None:
    log.warning("warning: %s", text)


def _lines(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines() if path.is_file() else []


def each_record(path: Path, warn: bool = True) -> Iterator[Record]:
    """Reads a file's whole records. Raises InputError for those of a newer abebench."""
    for number, line in enumerate(_lines(path), 1):
        try:
            record = json.loads(line)
            RECORD.refuse_newer(record, path)
            _require_whole(record)
        except (ValueError, KeyError, TypeError, RecursionError, ValidationError):
            if warn and line.strip():
                warn_once(f"{path}:{number}: this line is no whole record, and is left out")
        else:
            yield record


def read_records(path: Path) -> dict[str, Record]:
    """Reads a table's records, by the key of their point."""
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
    """Writes a file of records, and first adds the lines that it replaces to `kept`."""

    def text(lines: Iterable[bytes]) -> bytes:
        return b"".join(line + b"\n" for line in dict.fromkeys(lines))

    new = dict.fromkeys(json.dumps(record, separators=(",", ":")).encode() for record in records)
    if gone := [line for line in _lines(path) if line.strip() and line not in new]:
        write_if_changed(kept, text(_lines(kept) + gone))
    write_if_changed(path, text(new))
