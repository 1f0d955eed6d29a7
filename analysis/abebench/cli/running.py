"""`abebench run`, from the moment that its options are checked: the estimate, or the run itself."""

import contextlib
import sys
from pathlib import Path

from abebench.cli import terminal
from abebench.cli.watching import watching
from abebench.planning.config.experiment import table_groups
from abebench.planning.estimate import estimate_run
from abebench.reporting.results.experiment import load_results
from abebench.util.errors import InputError
from abebench.workflow.run import Run, call_snakemake, lock_run, only_looks, start_workflow
from abebench.workflow.run_state import Reuse

_LINES_OF_LOG = 12


def _written(report: Path) -> int | None:
    return report.stat().st_mtime_ns if report.exists() else None


def _conclude(planned: Run, reuse: Reuse) -> None:
    for line in reuse.lines(table_groups(planned.experiments)):
        print(line, file=sys.stderr, flush=True)
    terminal.print_scorecard([load_results(planned.files, name) for name in planned.experiments])
    print(f"tables: {Path(planned.files.tables('')).absolute()}")
    print(f"report: {Path(planned.files.report).absolute()}")


def _explain(log: Path, start: int) -> None:
    """For a failure that none of our steps has explained."""
    lines = log.read_bytes()[start:].decode(errors="replace").strip().splitlines()
    print(*lines[-_LINES_OF_LOG:], f"error: the run stopped; see {log}", sep="\n", file=sys.stderr)


def execute(planned: Run, choices: dict[str, object], folder: Path, options: list[str]) -> None:
    """Exits with Snakemake's status. In: the folder is absolute."""
    files = planned.files
    if only_looks(options):
        return start_workflow(files, choices, folder, options)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.chdir(folder), lock_run(files):
            reuse, jobs_s = Reuse(files), estimate_run(planned).jobs_s
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None

    log, report = folder / files.log("snakemake"), folder / files.report
    start, before = log.stat().st_size if log.exists() else 0, _written(report)
    with contextlib.chdir(Path.cwd()), watching(log, jobs_s) as display:
        status = call_snakemake(files, choices, folder, options)
    if status and not display.told_an_error:
        _explain(log, start)
    if report.exists() and (status == 0 or _written(report) != before):
        with contextlib.chdir(folder):
            _conclude(planned, reuse)
    sys.exit(status)
