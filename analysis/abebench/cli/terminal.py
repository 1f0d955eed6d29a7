"""Prints tables for people."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table


def print_rows(rows: Iterable[Sequence[object]], headers: Sequence[str] = ()) -> None:
    table = Table(box=None, show_header=bool(headers), pad_edge=False)
    texts = [[str(cell) for cell in row] for row in rows]
    for header in headers or [""] * len(texts[0]):
        table.add_column(header, overflow="fold")
    for row in texts:
        table.add_row(*row)
    Console(markup=False, highlight=False, emoji=False).print(table)
