"""`abebench run --table`: an experiment that has only some of its tables."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from abebench.formats.plan import ClaimPlan, ErratumPlan, ExperimentPlan
from abebench.formats.table_id import TableId
from abebench.planning.config.experiment import Experiment
from abebench.util.errors import InputError, unknown

_Finding = TypeVar("_Finding", ClaimPlan, ErratumPlan)


def experiments_in(tables: Sequence[str]) -> list[str]:
    for table in tables:
        if table.count("/") != 1:
            raise InputError(f"--table takes PAPER/TABLE, with one slash, and not '{table}'")
    return [TableId(table).parts[0] for table in tables]


def _only(plan: ExperimentPlan, names: Collection[str]) -> ExperimentPlan:
    """A claim or an erratum that has no table is about the whole paper, and stays."""
    kept = {None, *names}
    update = {
        "tables": [table for table in plan.tables if table.name in kept],
        "claims": [claim for claim in plan.claims if claim.table in kept],
        "errata": [erratum for erratum in plan.errata if erratum.table in kept],
        "measured_tables": [name for name in plan.measured_tables if name in kept],
        "tables_left_out": [table.name for table in plan.tables if table.name not in kept],
    }
    return plan.model_copy(update=update)


def select(
    experiments: Mapping[str, Experiment], tables: Sequence[str], whole: Collection[str]
) -> dict[str, Experiment]:
    """Those named in `whole` keep all their tables, unless `tables` names one of them."""
    known = [f"{name}/{table.name}" for name, e in experiments.items() for table in e.plan.tables]
    for table in tables:
        if table not in known:
            raise InputError(unknown("table", table, known))
    chosen = {}
    for name, experiment in experiments.items():
        if names := [TableId(t).parts[1] for t in tables if t.startswith(f"{name}/")]:
            groups = {table: group for table, group in experiment.groups.items() if table in names}
            chosen[name] = replace(experiment, plan=_only(experiment.plan, names), groups=groups)
        elif name in whole:
            chosen[name] = experiment
    return chosen


def with_earlier_tables(plan: ExperimentPlan, stored: Path) -> ExperimentPlan:
    """The tables that this call leaves out stay in the run as an earlier call made them."""
    if not plan.tables_left_out:
        return plan
    try:
        earlier = ExperimentPlan.model_validate_json(stored.read_bytes())
    except (OSError, ValidationError):
        return plan
    old = _only(earlier, plan.tables_left_out)
    order = [table.name for table in earlier.tables + plan.tables]
    update = {
        "tables": sorted(old.tables + plan.tables, key=lambda table: order.index(table.name)),
        "claims": _in_order(earlier.claims, plan.claims + [c for c in old.claims if c.table]),
        "errata": _in_order(earlier.errata, plan.errata + [e for e in old.errata if e.table]),
        "measured_tables": sorted(old.measured_tables + plan.measured_tables, key=order.index),
        "tables_left_out": [name for name in plan.tables_left_out if name not in order],
    }
    return plan.model_copy(update=update)


def _in_order(earlier: Sequence[_Finding], findings: list[_Finding]) -> list[_Finding]:
    texts = [finding.text for finding in [*earlier, *findings]]
    return sorted(findings, key=lambda finding: texts.index(finding.text))
