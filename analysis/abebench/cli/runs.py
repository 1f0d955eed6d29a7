"""The commands that make and read whole runs."""

import contextlib
import dataclasses
import json
import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from abebench.cli import terminal
from abebench.cli.options import (
    AsJson,
    Configs,
    Folder,
    Papers,
    Preset,
)
from abebench.cli.running import execute
from abebench.formats.layout import RunFiles
from abebench.planning import slurm
from abebench.planning.cluster import Cluster
from abebench.planning.estimate import estimate_run
from abebench.reporting.compare.amounts import shifts
from abebench.reporting.compare.sentences import warnings
from abebench.reporting.compare.times import differences, load_times
from abebench.util.errors import InputError, unknown
from abebench.util.files import write_atomically
from abebench.util.paths import CONFIGS, ROOT
from abebench.workflow import steps
from abebench.workflow.run import Run, lock_run, run_files


def run(
    snakemake_args: Annotated[
        list[str] | None, typer.Argument(metavar="-- SNAKEMAKE ARGS", show_default=False)
    ] = None,
    preset: Preset = "quick",
    paper: Papers = None,
    config: Configs = None,
    name: Annotated[
        str | None, typer.Option("--run", metavar="NAME", help="By default, the preset's.")
    ] = None,
    folder: Folder = Path(),
    longest: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0.1, help="Leave out points estimated to be slower."),
    ] = None,
    container: Annotated[
        Path | None, typer.Option(metavar="IMAGE", help="Run the jobs in it.")
    ] = None,
    container_args: Annotated[str, typer.Option(metavar="TEXT", help="For apptainer exec.")] = "",
    executor: Annotated[str, typer.Option(metavar="NAME", help="local or slurm.")] = "local",
    partition: Annotated[str, typer.Option(metavar="NAME", help="For Slurm.")] = "",
    account: Annotated[str, typer.Option(metavar="NAME", help="For Slurm.")] = "",
    gres: Annotated[
        str,
        typer.Option(
            metavar="TEXT",
            help="What a GPU job asks for, or none. By default gpu:1, if its partition has GPUs.",
        ),
    ] = "",
    gpu_partition: Annotated[str, typer.Option(metavar="NAME", help="For GPU jobs.")] = "",
    again: Annotated[
        bool, typer.Option("--again", help="Measure anew. The earlier records are kept.")
    ] = False,
    qos: Annotated[str, typer.Option(metavar="NAME", help="For Slurm.")] = "",
    constraint: Annotated[str, typer.Option(metavar="TEXT", help="Features of the nodes.")] = "",
    exclusive: Annotated[
        bool | None,
        typer.Option(help="Whether a timed job takes a whole node. By default, if it has no GPU."),
    ] = None,
    time_limit: Annotated[
        int | None,
        typer.Option(metavar="MINUTES", min=1, help="Of a job. By default, its partition's."),
    ] = None,
    table: Annotated[
        list[str] | None, typer.Option(metavar="PAPER/TABLE", help="Only this table. Repeatable.")
    ] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Give each table's time, memory and disk, and stop.")
    ] = False,
) -> None:
    """Regenerate tables and the report.

    Does every paper, unless --paper, --config or --table is given.
    """
    name = preset if name is None else name
    planned = Run(preset, paper or [], config or [], name, longest, table or [])
    planned.again = again
    if container_args and not container:
        raise InputError("--container-args has no effect without --container")
    for_slurm = [partition, account, gres, gpu_partition, qos, constraint, time_limit]
    if executor not in ("local", "slurm"):
        raise InputError(unknown("executor", executor, ("local", "slurm")))
    if executor == "local" and (any(for_slurm) or exclusive is not None):
        raise InputError("an option for Slurm, such as a partition, needs --executor slurm")
    if estimate:
        if container or executor != "local" or snakemake_args:
            raise InputError(
                "--estimate is for this machine: --container, --executor and Snakemake's "
                "arguments have no effect on it"
            )
        with contextlib.chdir(folder if folder.is_dir() else "/"):
            return terminal.print_costs(estimate_run(planned))
    files = [str(file.absolute()) for file in config or []]
    choices: dict[str, object] = {"preset": preset, "paper": paper or [], "file": files}
    choices |= {"longest_s": longest} if longest else {}
    choices |= {"again": True} if again else {}
    choices |= {"table": table} if table else {}
    options = ["--workflow-profile", str(CONFIGS / "profiles" / "default")]
    if container:
        if not container.exists():
            raise InputError(f"there is no image {container}; `make image` builds one")
        try:
            choices |= {
                "container": str(container.absolute()),
                "container_args": shlex.split(container_args),
            }
        except ValueError as error:
            raise InputError(f"--container-args: {error}") from None
    if executor == "slurm":
        options = ["--workflow-profile", str(CONFIGS / "profiles" / "slurm")]
        options += slurm.executor_options()
        gres = gres or slurm.default_gres(gpu_partition or partition)
        cluster = Cluster(
            partition=partition,
            account=account,
            gres=gres,
            gpu_partition=gpu_partition,
            qos=qos,
            constraint=constraint,
            exclusive=exclusive,
            limits=slurm.limits_of(partition, time_limit),
            gpu_limits=slurm.limits_of(gpu_partition or partition, time_limit),
        )
        cluster.require_fit(planned.jobs())
        planned.cluster = cluster
        choices["slurm"] = cluster.model_dump()
        slurm.keep_configuration(folder.absolute())
        if gres != "none":  # The login node builds, and has no GPU.
            os.environ.setdefault("ABEBENCH_CUDA", "1")
    execute(planned, choices, folder.absolute(), options + (snakemake_args or []))


def present(files: RunFiles) -> None:
    try:
        steps.present(files)
    finally:
        print(f"report: {Path(files.report).absolute()}")


def report(
    name: Annotated[str, typer.Argument(metavar="RUN", help="Such as reference.")],
    folder: Folder = Path(),
) -> None:
    """Rebuild a run's tables, figures and report from its records, with no compiler."""
    files = run_files(name)
    if (
        name == "reference"
        and (ROOT / files.folder / "plans").exists()
        and not (folder / files.folder / "plans").exists()
    ):
        for part in ("plans", "records"):
            shutil.copytree(
                ROOT / files.folder / part,
                folder / files.folder / part,
                copy_function=shutil.copyfile,
                dirs_exist_ok=True,
            )
    if not (folder / files.folder / "plans").is_dir():
        raise InputError(f"there is no run '{name}' in {folder / 'results'}")
    with contextlib.chdir(folder), lock_run(files):
        present(files)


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
            terminal.print_differences(first, other, times, every)
            terminal.print_shifts(exact)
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
