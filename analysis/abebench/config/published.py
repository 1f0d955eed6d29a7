"""A published table: a CSV file with a row per printed row, and its figures as printed."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from abebench.errors import InputError, unknown
from abebench.files import read_text
from abebench.notation import parse_integer, parse_number, same_value
from abebench.workflow.plan import CellPlan, Column, RowPlan, TablePlan

_MAX_TITLES = 20
DASH = "\u2013"
_CONTINENTAL = re.compile(r"-?(\d+|[1-9]\d{0,2}([.\s]\d{3})+)(,(?P<decimals>\d+))?")
_REMARKS = ("note", "notes", "remarks", "comment", "comments")  # Columns that are passed over.


@dataclass(frozen=True)
class PublishedRow:
    place: str  # file:line
    cells: dict[str, str]


def _has_decimal_commas(cells: list[str], delimiter: str) -> bool:
    """Three digits after a comma could be thousands, except in a file with semicolons."""
    matches = filter(None, map(_CONTINENTAL.fullmatch, cells))
    return any(m["decimals"] and (delimiter == ";" or len(m["decimals"]) != 3) for m in matches)


def _cell(text: str, decimal_commas: bool) -> str:
    if text in ("-", "--", "\u2014"):
        return DASH
    if decimal_commas and _CONTINENTAL.fullmatch(text):
        return re.sub(r"[.\s]", "", text).replace(",", ".")
    return text


def _header_shape(text: str, names: Iterable[str]) -> str:
    """The line that consists most nearly of columns' names, with a star in place of each.

    Only this line shows the separator: titles, policies and numbers have commas of their own.
    """
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    name = re.compile(rf'"?(?<![\w.])({choices})(?![\w.])"?', re.IGNORECASE)
    lines = re.findall(r"(?m)^(?!\W*#).*\w.*", text.replace("*", ""))[:_MAX_TITLES]
    shapes = (name.sub("*", line) for line in lines)
    return max(shapes, key=lambda s: s.count("*") / (1 + len(re.findall(r"\w", s))), default="")


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    rows = [(line, row) for line, row in rows if any(row) and not row[0].startswith("#")]
    commas = _has_decimal_commas([cell for _, row in rows for cell in row], delimiter)
    return [(line, [_cell(cell, commas) for cell in row]) for line, row in rows]


def read_published(path: Path, names: Sequence[str]) -> list[PublishedRow]:
    """`names` are the columns that the file may have. Titles above the header are passed over."""
    text = read_text(path)
    known = {name.lower(): name for name in (*_REMARKS, *names)}
    try:
        # The bar ends a header of one column, and yields to any other separator.
        dialect = csv.Sniffer().sniff(_header_shape(text, known)[:1000] + "|", ",;\t|")
        rows = _rows(text, dialect.delimiter)
    except csv.Error as error:
        raise InputError(f"{path}: {error}") from None
    headed = [
        rows[i:]
        for i, (_, row) in enumerate(rows[:_MAX_TITLES])
        if any(cell.lower() in known for cell in row)
    ]
    if not headed:
        raise InputError(f"{path}:1: no header; expected the columns {', '.join(names)}")
    (line, titles), *body = max(headed, key=lambda rows: sum(map(bool, rows[0][1])))

    if not body:
        raise InputError(f"{path}:{line}: there are no rows under the header")
    for title in filter(None, titles):
        if title.lower() not in known:
            raise InputError(f"{path}:{line}: {unknown('column', title, names)}")
        if titles.count(title) > 1:
            raise InputError(f"{path}:{line}: the column '{title}' is given twice")
    table = []
    for line, row in body:
        cells = {known[t.lower()]: cell for t, cell in zip(titles, row, strict=False) if t and cell}
        if len(cells) < sum(map(bool, row)):
            raise InputError(f"{path}:{line}: the row has more values than the header has names")
        table.append(PublishedRow(f"{path}:{line}", cells))
    return table


def add_published(table: TablePlan, path: Path, cited: list[str]) -> None:
    """Sets the file's values beside the table's cells, and appends the rows that are `cited`."""
    headers = [
        " ".join([column.name, *(f"{key}={value}" for key, value in column.across.items())])
        for column in table.columns
    ]
    keys, own_rows, taken = table.keys, list(table.rows), set()
    for published in read_published(path, keys + headers):
        given = {key: value for key, value in published.cells.items() if key in keys}
        matches = [
            index
            for index, row in enumerate(own_rows)
            if all(same_value(row.keys.get(key), value) for key, value in given.items())
        ]
        # As numbers, the versions 1.1 and 1.10 would be one.
        matches = [i for i in matches if given.items() <= own_rows[i].keys.items()] or matches
        if any(value in cited for value in given.values()):
            row = RowPlan(keys=given, cells=[CellPlan(given=given) for _ in headers])
            table.rows.append(row)
        elif len(matches) != 1 or matches[0] in taken:
            problem = "repeats a row" if len(matches) == 1 else f"matches {len(matches)} rows"
            keys_given = ", ".join(f"{key}={value!r}" for key, value in given.items())
            raise InputError(f"{published.place}: this row {problem} of the sweep ({keys_given})")
        else:
            taken.add(matches[0])
            row = own_rows[matches[0]]
        for header, column, cell in zip(headers, table.columns, row.cells, strict=True):
            cell.published = published.cells.get(header)
            _require_readable(published, header, column, cell)


def _require_readable(published: PublishedRow, header: str, column: Column, cell: CellPlan) -> None:
    if cell.quantity and cell.quantity.point and cell.published not in (None, DASH):
        text = cell.published or ""
        whole = column.unit == "B" or cell.quantity.metric.startswith(("params.", "count."))
        try:
            parse_number(text, cell.quantity.point.integers())
            if whole and not cell.quantity.over and re.fullmatch(r"\d+\.\d{3}", text):
                parse_integer(text)  # The dot may group thousands.
        except InputError as error:
            raise InputError(f"{published.place}: {header}: {error}") from None
