"""Ties what a config says of a paper to evidence: claims to rows, errata to cells or programs."""

from collections.abc import Sequence
from pathlib import Path

from abebench.compat.quoted_tests import source_of_test
from abebench.config.schema import ClaimConfig, ErratumConfig
from abebench.config.source import Location
from abebench.config.table import TablePlanner
from abebench.errors import InputError, unknown
from abebench.files import read_text
from abebench.notation import same_value
from abebench.workflow.plan import ClaimPlan, ErratumPlan, TablePlan


def plan_claim(claim: ClaimConfig, planners: dict[str, TablePlanner], where: Location) -> ClaimPlan:
    plan = ClaimPlan(**claim.model_dump(exclude={"metric", "at", "over", "over_metric"}))
    if claim.untestable:
        return plan
    if claim.table is None or claim.metric is None or claim.paper is None:
        raise InputError("a claim needs 'table', 'metric' and 'paper', or else 'untestable'")
    if claim.table not in planners:
        raise InputError(unknown("table", claim.table, planners), "table")
    planner = planners[claim.table]

    def row(selection: dict[str, str], key: str) -> dict[str, str]:
        rows = [{**planner.config.fixed, **keys} for _, keys in planner.rows]
        found = [r for r in rows if all(same_value(r.get(k, v), v) for k, v in selection.items())]
        if len(found) != 1:
            raise InputError(f"'{key}' must select one row of {claim.table}, not {len(found)}", key)
        return found[0] | selection

    at = row(claim.at, "at")
    if claim.over is not None and all(
        keys.get("scheme", at["scheme"]) != claim.over.get("scheme", at["scheme"])
        for _, keys in planner.rows
    ):  # A scheme that has no row of its own.
        plan.quantity = planner.quantity(claim.metric, at, claim.over, where, claim.over_metric)
        return plan
    plan.quantity = planner.quantity(claim.metric, at, None, where)
    if claim.over is not None:
        other = planner.quantity(
            claim.over_metric or claim.metric, row(claim.at | claim.over, "over"), None, where
        )
        if plan.quantity.point is None or other.point is None:
            raise InputError("no parameters exist for one side of the ratio", "over")
        plan.quantity.over, plan.quantity.over_metric = other.point, claim.over_metric
        plan.quantity.left_out = plan.quantity.left_out or other.left_out
    return plan


def plan_erratum(erratum: ErratumConfig, tables: Sequence[TablePlan], folder: Path) -> ErratumPlan:
    """A program's path is relative to `folder`."""
    plan = ErratumPlan(**erratum.model_dump(exclude={"at", "column", "program"}))
    if erratum.program and erratum.test:
        raise InputError("give a 'program' or a 'test', and not both", "test")
    if erratum.program:
        plan.test, plan.source = erratum.program, read_text(folder / erratum.program).strip()
    elif erratum.test:
        plan.source = source_of_test(erratum.test, folder)
    if erratum.table is None:
        if not plan.test:
            raise InputError("an erratum needs the 'table' or the 'program' that shows it")
        return plan
    by_name = {table.name: table for table in tables}
    if erratum.table not in by_name:
        raise InputError(unknown("table", erratum.table, by_name), "table")
    table = by_name[erratum.table]
    names = [column.name for column in table.columns]
    if erratum.column not in (None, *names):
        raise InputError(unknown("column", erratum.column or "", names), "column")
    if erratum.at or erratum.column:
        cells = [
            (i, j)
            for i, row in enumerate(table.rows)
            for j, cell in enumerate(row.cells)
            if erratum.column in (None, names[j])
            and all(same_value(cell.given.get(key), value) for key, value in erratum.at.items())
        ]
        if not cells:
            raise InputError(f"'at' selects no cell of {table.name}", "at")
        plan.cell = cells[0]
    return plan
