"""Marks a table's record of a point, when another table of the run has a later one."""

from pathlib import Path

from abebench.formats.layout import RunFiles
from abebench.formats.record import Record
from abebench.formats.record_files import each_record, replace_records, shown_tables, warn_once
from abebench.formats.table_id import TableId

_OLDER = "older: this point was measured again later, for the table"


def _time(record: Record) -> str:
    return str(record["provenance"]["time"])


def _is_superseded(record: Record, latest: Record) -> bool:
    """Tells whether the two may disagree. Figures other than times hold until the code changes."""
    changed = record["provenance"].get("sources") != latest["provenance"].get("sources")
    changed |= any(record.get(key) != latest.get(key) for key in ("status", "sizes", "counts"))
    return _time(record) < _time(latest) and (changed or bool(record["ops"] and latest["ops"]))


def mark_superseded(files: RunFiles) -> None:
    """Gives a note to each such record, and takes it from those where it no longer holds."""
    paths = sorted(Path(files.folder).glob("records/*/*.jsonl"))
    tables = {TableId.of(p.parent.name, p.stem): list(each_record(p, warn=False)) for p in paths}
    planned = shown_tables(files)  # A renamed table leaves its records behind.
    ran = [
        (table, record)
        for table, records in tables.items()
        for record in records
        if table in planned and record["status"] != "skipped"
    ]
    latest = {r["point"]: (table, r) for table, r in sorted(ran, key=lambda each: _time(each[1]))}
    changed = set()
    for table, record in ran:
        other, newest = latest[record["point"]]
        notes = [note for note in record["notes"] if not note.startswith(_OLDER)]
        if _is_superseded(record, newest):
            notes.append(f"{_OLDER} {other}")
            if notes != record["notes"]:
                warn_once(f"{table} has older records of points that it shares with {other}")
        if notes != record["notes"]:
            record["notes"] = notes
            changed.add(table)
    for table in changed:
        path, kept = files.records(*table.parts), files.replaced(f"{table}.jsonl")
        replace_records(Path(path), tables[table], Path(kept))
