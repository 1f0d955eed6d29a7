"""The report's links: from a claim to the cells that test it, and from a cell to its samples."""

import hashlib
from dataclasses import dataclass

from abebench.reporting.cells import Cell, timed_operations
from abebench.reporting.results import Results, Table
from abebench.schemes.base import Record
from abebench.workflow.plan import ClaimPlan, Point, Quantity


@dataclass(frozen=True)
class Place:
    table: str
    row: int
    column: int


def _identity(quantity: Quantity) -> tuple[object, ...]:
    over = quantity.over and (quantity.over.key, quantity.over_metric or quantity.metric)
    return quantity.metric, quantity.point and quantity.point.key, over, quantity.against


def _find(results: Results, first: str | None, wanted: Quantity) -> Place | None:
    """The cell of that very quantity, or else one that shows the same time in another unit."""
    tables = sorted(results.plan.tables, key=lambda table: table.name != first)
    cells = [
        (Place(table.name, i, j), cell.quantity)
        for table in tables
        for i, row in enumerate(table.rows)
        for j, cell in enumerate(row.cells)
        if cell.quantity and cell.quantity.point == wanted.point
    ]
    same = [place for place, quantity in cells if _identity(quantity) == _identity(wanted)]
    times = [] if wanted.over else timed_operations(wanted)
    same += [place for place, quantity in cells if times and timed_operations(quantity) == times]
    return same[0] if same else None


def cells_of(results: Results, claim: ClaimPlan) -> list[Place]:
    """One cell, or the two whose ratio the claim is. None if its table has no such column."""
    if not (quantity := claim.quantity) or not quantity.point:
        return []
    if whole := _find(results, claim.table, quantity):
        return [whole]
    sides = [Quantity(metric=quantity.metric, point=quantity.point)]
    if quantity.over:
        sides.append(Quantity(metric=quantity.over_metric or quantity.metric, point=quantity.over))
    return [place for side in sides if (place := _find(results, claim.table, side))]


def linked_cells(results: Results) -> set[Place]:
    errata = (Place(e.table, *e.cell) for e in results.plan.errata if e.table and e.cell)
    return {
        *errata,
        *(place for claim in results.plan.claims for place in cells_of(results, claim)),
    }


def anchor_of(record: Record) -> str:
    """Equal for tables that share a measurement."""
    identity = [record["point"], record.get("seed"), record["provenance"]]
    return "p" + hashlib.sha256(repr(identity).encode()).hexdigest()[:10]


def sources_of(table: Table, cell: Cell) -> list[str]:
    """The anchors of a cell's records on the page of samples: one, or two for a ratio."""
    if not (quantity := cell.plan.quantity) or not table.sittings:
        return []
    points: list[Point | None] = [quantity.point, quantity.over]
    points.append(quantity.against.point if quantity.against else None)
    records = table.sittings[cell.sitting]
    return list(dict.fromkeys(anchor_of(records[p.key]) for p in points if p and p.key in records))
