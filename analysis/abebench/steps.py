"""The commands behind the Snakefile's rules: `python -m abebench.steps RUN STEP LOG ARGS...`."""

import ctypes
import hashlib
import json
import logging
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from abebench.errors import InputError, JobError
from abebench.files import digest, scripts_of, write_atomically
from abebench.paths import RunFiles
from abebench.plan import Group
from abebench.progress import show_progress
from abebench.running.build import Driver, get_driver
from abebench.running.container import Container, is_inside
from abebench.running.measure import Journal, measure_group
from abebench.running.provenance import provenance
from abebench.running.verify import verify_group

log = logging.getLogger("abebench")


def build(files: RunFiles, impl: str) -> None:
    driver = get_driver(impl)
    if driver.missing:
        log.warning("warning: %s; its cells will say so", driver.missing)
    write_atomically(files.driver(impl), driver.model_dump_json())


def _load_group(files: RunFiles, experiment: str, table: str) -> Group:
    return Group.model_validate_json(Path(files.jobs(experiment, table)).read_bytes())


def _driver(files: RunFiles, group: Group, impl: str) -> Driver:
    if command := group.commands.get(impl):
        return Driver(command=command, sources=digest(scripts_of(command)))
    if not is_inside():
        planned = Driver.model_validate_json(Path(files.driver(impl)).read_bytes())
        if planned.missing:
            return planned
    return get_driver(impl)  # The build folder may be gone.


def _enter_container(files: RunFiles, experiment: str, table: str) -> None:
    """Returns only if the step is to run where it is."""
    chosen = json.loads(Path(files.container).read_bytes())
    if chosen and not is_inside():
        commands = _load_group(files, experiment, table).commands.values()
        Container(**chosen).enter(sys.argv[1:], [file for c in commands for file in scripts_of(c)])


def verify(files: RunFiles, experiment: str, table: str) -> None:
    _enter_container(files, experiment, table)
    group = _load_group(files, experiment, table)
    drivers = {impl: _driver(files, group, impl) for impl in group.impls}
    with show_progress(f"{experiment}/{table}") as progress:
        verdicts = verify_group(group, drivers, progress)
    log.info("%s", json.dumps(verdicts, indent=1))
    write_atomically(files.verified(experiment, table), json.dumps(verdicts))


def measure(files: RunFiles, experiment: str, table: str) -> None:
    _enter_container(files, experiment, table)
    group = _load_group(files, experiment, table)
    drivers = {impl: _driver(files, group, impl) for impl in group.impls}
    verdicts = json.loads(Path(files.verified(experiment, table)).read_bytes())
    # A job that is retried on another node starts over, so that its rounds can be compared.
    node = hashlib.sha256(f"{provenance()['host']} {provenance()['cpu']}".encode()).hexdigest()[:8]
    identity = [digest([Path(files.jobs(experiment, table)), Path(files.container)]), node]
    identity += [drivers[impl].sources[:8] for impl in sorted(drivers)]
    journal = Journal(Path(files.journal(experiment, table)), "".join(identity)[:200])
    with show_progress(f"{experiment}/{table}") as progress:
        records = measure_group(group, drivers, verdicts, progress, journal)
    for point, record in zip(group.points, records, strict=True):
        log.info("%s: %s %s", point.describe(), record["status"], record["reason"])
    lines = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
    write_atomically(files.records(experiment, table), lines)
    journal.clear()


# These import on demand, because matplotlib alone would double the cost of every other step.
def tables(files: RunFiles, experiment: str) -> None:
    from abebench.reporting.results import load_results
    from abebench.reporting.tables import write_tables

    write_tables(load_results(files, experiment), Path(files.tables(experiment)))


def figures(files: RunFiles, experiment: str) -> None:
    from abebench.reporting.figures import write_figures
    from abebench.reporting.results import load_results

    write_figures(load_results(files, experiment), Path(files.figures(experiment)))


def report(files: RunFiles, *experiments: str) -> None:
    from abebench.reporting.report import render_report
    from abebench.reporting.results import load_results

    results = [load_results(files, experiment) for experiment in experiments]
    write_atomically(files.report, render_report(files, results))


def verdict(files: RunFiles, *experiments: str) -> None:
    """The last step, so that a failed point costs the run its exit status and nothing else."""
    from abebench.reporting.results import load_results

    results = [load_results(files, experiment) for experiment in experiments]
    summary = "\n".join(result.summary() for result in results)
    log.warning("%s", summary)
    if problems := [problem for result in results for problem in result.problems()]:
        raise JobError("\n  ".join([f"{len(problems)} of the points failed:", *problems]))
    write_atomically(files.verdict, summary + "\n")


def present(files: RunFiles) -> None:
    """Every step after the measuring, from the run's stored plans and records alone."""
    for experiment in files.experiments():
        tables(files, experiment)
        figures(files, experiment)
    report(files, *files.experiments())
    verdict(files, *files.experiments())


STEPS: dict[str, Callable[..., None]] = {
    step.__name__: step for step in (build, verify, measure, tables, figures, report, verdict)
}


def _die_with_parent() -> None:
    """A step that outlived a killed Snakemake would run beside the run that resumes it."""
    pr_set_pdeathsig = 1
    ctypes.CDLL(None).prctl(pr_set_pdeathsig, signal.SIGKILL)


def main(run: str, step: str, log_file: str, *arguments: str) -> int:
    _die_with_parent()
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    log.addHandler(terminal)
    log.addHandler(logging.FileHandler(log_file, mode="w", encoding="utf-8"))
    log.setLevel(logging.INFO)
    try:
        STEPS[step](RunFiles(run), *arguments)
    except (InputError, JobError) as error:
        log.error("error: %s", error)
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception:
        log.exception("the step %s failed", step)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
