"""The commands about this installation."""

from typing import Annotated

import typer

from abebench.building.build import RECIPES, get_driver
from abebench.cli import terminal
from abebench.cli.doctor import diagnose
from abebench.errors import InputError, JobError, unknown
from abebench.workflow.plan import OWN_IMPL


def list_all() -> None:
    """List the schemes, papers and presets."""
    terminal.print_catalogue()


def doctor() -> None:
    """Say what this machine has, what each missing piece costs, and how noisy it is."""
    findings = diagnose()
    terminal.print_rows((finding.piece, finding.text) for finding in findings)
    if not findings[0].present:
        raise typer.Exit(1)


def build(
    impls: Annotated[
        list[str] | None, typer.Argument(metavar="IMPL", help="By default, ours.")
    ] = None,
) -> None:
    """Build now what the first use would."""
    for impl in impls or []:
        if impl not in RECIPES:
            raise InputError(unknown("implementation", impl, RECIPES))
    drivers = [get_driver(impl, retry_cuda=True) for impl in impls or [OWN_IMPL]]
    if missing := [text for each in drivers if (text := each.missing or each.cuda_failure)]:
        raise JobError("\n  ".join(missing))
