"""`abebench build`: builds our driver and the peers."""

import platform
from typing import Annotated

import typer

from abebench.formats.names import OWN_IMPL
from abebench.impls.build import get_driver
from abebench.impls.peers import PEERS
from abebench.impls.registry import RECIPES
from abebench.util.errors import InputError, JobError, unknown


def build(
    impls: Annotated[
        list[str] | None, typer.Argument(metavar="IMPL", help="By default, ours.")
    ] = None,
    peers: Annotated[
        bool, typer.Option("--peers", help="Also each peer that runs on this processor.")
    ] = False,
) -> None:
    """Build now what the first use would."""
    for impl in impls or []:
        if impl not in RECIPES:
            raise InputError(unknown("implementation", impl, RECIPES))
    wanted = list(impls or [OWN_IMPL])
    if peers:
        here = platform.machine()
        runnable = [p for p in PEERS.values() if not p.processors or here in p.processors]
        wanted += [
            p.name for p in runnable if not p.installed_by_user or RECIPES[p.name].find_tool()
        ]
    drivers = [get_driver(impl, retry_cuda=True) for impl in wanted]
    if missing := [text for each in drivers if (text := each.missing or each.cuda_failure)]:
        raise JobError("\n  ".join(missing))
