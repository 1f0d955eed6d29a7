"""`abebench compare`: sets later runs against an earlier one."""

import dataclasses
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from abebench.cli.options import AsJson, Folder
from abebench.cli.terminal import print_rows
from abebench.reporting.compare.amounts import Shift, shifts
from abebench.reporting.compare.sentences import conclusions, tally_of_shifts, warnings
from abebench.reporting.compare.times import Difference, Times, differences, distinct, load_times
from abebench.util.errors import InputError
from abebench.util.files import write_atomically
from abebench.util.notation import number


def _print_differences(
    before: Times, after: Times, found: Sequence[Difference], every: bool
) -> None:
    print(f"{after.name} ({'; '.join(after.cpus)}) over {before.name} ({'; '.join(before.cpus)})")
    rows = [
        [
            d.place.table,
            d.place.point,
            d.place.operation,
            f"{number(d.before_ns / 1e3)} to {number(d.after_ns / 1e3)}",
            f"{d.ratio.value:.2f}",
            f"{d.ratio.low:.2f} to {d.ratio.high:.2f}" if d.ratio.low and d.ratio.high else "",
            d.verdict + (f" ({d.cause})" if d.cause else ""),
        ]
        for d in distinct(found)
        if every or d.flagged
    ]
    if rows:
        print_rows(rows, ["table", "point", "operation", "µs", "ratio", "interval", ""])
    print(*conclusions(before, after, found), sep="\n")


def _print_shifts(found: Sequence[Shift]) -> None:
    rows = [
        [
            s.table,
            s.point,
            s.metric,
            "" if s.after is None else f"{s.before} to {s.after}",
            s.verdict,
        ]
        for s in found
        if s.verdict != "same"
    ]
    if rows:
        print_rows(rows, ["table", "point", "what", "change", ""])
    for line in tally_of_shifts(found):
        print(line)


def compare(
    runs: Annotated[list[str], typer.Argument(metavar="RUN_A RUN_B...", help="Names, or folders.")],
    folder: Folder = Path(),
    threshold: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            min=0,
            help="The least difference to flag; by default 0.025, or 0.1 for runs with no probe.",
        ),
    ] = None,
    fail: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression",
            help="Exit with 1 if a time is slower, a size or count is larger, or a point fails.",
        ),
    ] = False,
    every: Annotated[bool, typer.Option("--all", help="Also list those within the noise.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write all side by side, as HTML.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Set the times, sizes and counts of later runs against those of the first."""
    if len(runs) < 2:
        raise InputError("name two runs or more")
    first, *others = (load_times(name, folder) for name in runs)
    found = [
        (other, differences(first, other, threshold), shifts(first.amounts, other.amounts))
        for other in others
    ]
    listed = {}
    for other, times, exact in found:
        if not times and not exact:
            raise InputError(
                f"the runs '{first.name}' and '{other.name}' have no timed point in common, "
                "and no size or count"
            )
        changed = [shift for shift in exact if shift.verdict != "same"]
        listed[other.name] = [*map(dataclasses.asdict, times), *map(dataclasses.asdict, changed)]
        if not as_json:
            _print_differences(first, other, times, every)
            _print_shifts(exact)
        for warning in warnings(first, other, times):
            print(f"warning: {warning}", file=sys.stderr)
    if as_json:
        print(json.dumps(listed))
    if report:
        from abebench.reporting.html.report import render_comparison  # Slow to import.

        write_atomically(report, render_comparison([first, *others], threshold))
    if not fail:
        return
    for _, times, exact in found:
        if any(d.verdict == "slower" for d in times) or any(s.is_regression for s in exact):
            raise typer.Exit(1)
    for other, times, _ in found:
        timed = first.fastest and other.fastest
        if timed and all(d.verdict == "launched once" for d in times):
            raise InputError(
                f"no time of '{other.name}' could be judged; that needs a point which both runs "
                "have, with two usable launches in each"
            )
