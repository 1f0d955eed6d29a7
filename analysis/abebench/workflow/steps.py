"""The commands behind the Snakefile's rules: `python -m abebench.steps RUN STEP LOG ARGS...`."""

import ctypes
import json
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from abebench.formats.layout import RunFiles
from abebench.formats.plan import Group
from abebench.impls.build import Driver, get_driver
from abebench.measuring import reuse
from abebench.measuring.checks.verify import verify_group
from abebench.measuring.journal import Journal
from abebench.measuring.launch.container import AGAIN, Container
from abebench.measuring.launch.provenance import node
from abebench.measuring.measurement import Measurement
from abebench.measuring.rounds import measure_points
from abebench.measuring.superseded import mark_superseded
from abebench.planning.batches import Batch
from abebench.schemes import describe_point
from abebench.util.errors import InputError, JobError
from abebench.util.files import digest, scripts_of, write_atomically
from abebench.util.host import is_inside
from abebench.util.locks import lock
from abebench.util.paths import code_files
from abebench.workflow.events import is_watched, job_progress, report_share, tell
from abebench.workflow.publishing import Outputs

log = logging.getLogger("abebench")


def build(files: RunFiles, impl: str) -> None:
    driver = get_driver(impl)
    if lack := driver.missing or driver.cuda_failure:
        log.warning("warning: %s; its cells will say so", lack)
    write_atomically(files.driver(impl), driver.model_dump_json())


def _load_batch(files: RunFiles, name: str) -> Batch:
    return Batch.model_validate_json(Path(files.jobs(*name.split("/"))).read_bytes())


def _driver(files: RunFiles, group: Group, impl: str) -> Driver:
    if command := group.commands.get(impl):
        return Driver(command=command, sources=group.reads.get(impl, ""))
    if not is_inside():
        planned = Driver.model_validate_json(Path(files.driver(impl)).read_bytes())
        if planned.missing:
            return planned
    return get_driver(impl)  # The build folder may be gone.


def _drivers(files: RunFiles, group: Group) -> dict[str, Driver]:
    return {impl: _driver(files, group, impl) for impl in group.impls}


def _enter_container(files: RunFiles, batches: Iterable[Batch]) -> None:
    """Returns only if the step is to run where it is."""
    chosen = json.loads(Path(files.container).read_bytes())
    if chosen and not is_inside():
        commands = [c for b in batches for g in b.groups.values() for c in g.own_programs.values()]
        Container(**chosen).enter(sys.argv[1:], [file for c in commands for file in scripts_of(c)])


def verify(files: RunFiles, experiment: str, table: str) -> None:
    """Of the batch that is named after this table."""
    batch = _load_batch(files, f"{experiment}/{table}")
    _enter_container(files, [batch])
    verdicts = {}
    for name, group in batch.groups.items():
        with job_progress(f"verify {experiment} {table}", name) as progress:
            verdicts[name] = verify_group(group, _drivers(files, group), progress)
    log.info("%s", json.dumps(verdicts, indent=1))
    write_atomically(files.verified(experiment, table), json.dumps(verdicts))


def _measurements(files: RunFiles, name: str, batch: Batch) -> dict[reuse.Place, Measurement]:
    verdicts = json.loads(Path(files.verified(*name.split("/"))).read_bytes())
    harness = digest([*code_files("measure"), Path(files.container)])
    found = {}
    for table, group in batch.groups.items():
        drivers = _drivers(files, group)
        for point in group.points:
            driver, verdict = drivers[point.impl], verdicts[table].get(point.key, {})
            identity = reuse.identify(point, group, driver, verdict, harness)
            found[table, point.key] = Measurement(point, group.settings, driver, verdict, identity)
    return found


def measure(files: RunFiles, experiment: str, table: str, *names: str) -> None:
    """Takes the named batches through their rounds together, but for what the run has already."""
    batches = {name: _load_batch(files, name) for name in names or [f"{experiment}/{table}"]}
    _enter_container(files, batches.values())
    planned = {name: _measurements(files, name, batch) for name, batch in batches.items()}
    records = {} if os.environ.get(AGAIN) else reuse.stored_records(files)
    needed = [m for each in planned.values() for m in reuse.still_needed([*each.values()], records)]
    # A job that is retried on another node starts over, so that its launches can be compared.
    journal = Journal(Path(files.journal(experiment, table)), node())
    with job_progress(f"measure {experiment} {table}", f"{len(needed)} points") as progress:
        fresh = measure_points(needed, progress, journal)
    for each, record in zip(needed, fresh, strict=True):
        log.info("%s: %s %s", describe_point(each.point), record["status"], record["reason"])
        records[each.identity] = record | {"identity": each.identity, "node": node()}
    with lock(Path(files.folder, ".records.lock")):  # On a cluster, other jobs write too.
        for name, batch in batches.items():
            places = {place: records[each.identity] for place, each in planned[name].items()}
            reuse.write_records(files, batch, places)
        mark_superseded(files)
    write_atomically(files.measured(experiment, table), "".join(f"{n}\n" for n in batches))
    journal.clear()


# These import on demand, because matplotlib alone would double the cost of every other step.
def tables(files: RunFiles, experiment: str) -> None:
    from abebench.reporting.results.experiment import load_results
    from abebench.reporting.tables.writing import write_tables

    results = load_results(files, experiment)
    Outputs(files, "tables", experiment).publish(lambda folder: write_tables(results, folder))


def figures(files: RunFiles, experiment: str) -> None:
    from abebench.reporting.figures.drawing import write_figures
    from abebench.reporting.results.experiment import load_results

    results = load_results(files, experiment)
    Outputs(files, "figures", experiment).publish(lambda folder: write_figures(results, folder))


def report(files: RunFiles, *experiments: str) -> None:
    from abebench.reporting.html.report import write_report
    from abebench.reporting.results.experiment import load_results

    results = [load_results(files, experiment) for experiment in experiments]
    write_report(files, results)


def verdict(files: RunFiles, *experiments: str) -> None:
    """The last step, so that a failed point costs the run its exit status and nothing else."""
    from abebench.reporting.results.experiment import load_results
    from abebench.reporting.results.noise import assess_noise

    Path(files.verdict).unlink(missing_ok=True)
    results = [load_results(files, experiment) for experiment in experiments]
    summary = "\n".join([*(r.summary() for r in results), *assess_noise(results).lines()])
    log.log(logging.INFO if is_watched() else logging.WARNING, "%s", summary)
    if problems := [problem for result in results for problem in result.problems()]:
        raise JobError("\n  ".join([f"{len(problems)} of the points failed:", *problems]))
    write_atomically(files.verdict, summary + "\n")


def present(files: RunFiles) -> None:
    """Every step after the measuring, from the run's stored plans and records alone."""
    from abebench.reporting.results.experiment import readable_experiments

    experiments = readable_experiments(files)
    for experiment in experiments:
        tables(files, experiment)
        figures(files, experiment)
    report(files, *experiments)
    verdict(files, *experiments)


STEPS: dict[str, Callable[..., None]] = {
    step.__name__: step for step in (build, verify, measure, tables, figures, report, verdict)
}


_DOING = {
    "build": "Building",
    "verify": "Checking",
    "measure": "Measuring",
    "tables": "Writing the tables of",
    "figures": "Drawing the figures of",
}


class _Teller(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(self.format(record))


def _die_with_parent() -> None:
    """A step that outlived a killed Snakemake would run beside the run that resumes it."""
    pr_set_pdeathsig = 1
    ctypes.CDLL(None).prctl(pr_set_pdeathsig, signal.SIGKILL)


def main(run: str, step: str, log_file: str, *arguments: str) -> int:
    _die_with_parent()
    log.addHandler(_Teller(logging.WARNING))
    log.addHandler(logging.FileHandler(log_file, mode="w", encoding="utf-8"))
    log.setLevel(logging.INFO)
    subject = arguments[:2] if step in _DOING else ()
    job = " ".join([step, *subject])
    shown = "" if step == "measure" else "/".join(subject)
    report_share(job, 0, f"{_DOING.get(step, 'Writing the report')} {shown}")
    try:
        STEPS[step](RunFiles(run), *arguments)
        report_share(job, 1)
    except (InputError, JobError) as error:
        log.error("error: %s", error)
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception:
        log.exception("the step %s failed", step)
        return 1
    return 0
