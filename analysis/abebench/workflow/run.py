"""What the Snakefile needs: the experiments of a run, and the inputs of each rule."""

import atexit
import hashlib
import json
import os
import re
import shlex
import signal
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from abebench.formats.layout import RunFiles
from abebench.formats.plan import Group
from abebench.impls import build
from abebench.impls.registry import RECIPES
from abebench.measuring.launch.container import AGAIN, Container
from abebench.measuring.launch.own_files import digest_of_reads
from abebench.measuring.launch.privacy import plan_json
from abebench.planning import selection
from abebench.planning.batches import Batch, share_points, split
from abebench.planning.cluster import RETRIES, Cluster
from abebench.planning.config.experiment import Experiment, load_experiment, papers, table_groups
from abebench.planning.config.presets import load_preset
from abebench.util.errors import InputError, JobError, unknown
from abebench.util.files import digest, write_if_changed
from abebench.util.host import require_linux
from abebench.util.locks import lock
from abebench.util.notation import parse_real
from abebench.util.paths import ROOT, build_dir, code_files
from abebench.workflow import run_state
from abebench.workflow.events import is_watched, tell
from abebench.workflow.publishing import KINDS, Outputs

CONFIG_KEYS = (
    "preset",
    "paper",
    "file",
    "run",
    "longest_s",
    "container",
    "container_args",
    "slurm",
    "again",
    "table",
)
# Beside a dry run, these options of Snakemake only look at a run.
_LOOKING = re.compile(
    r"--(dag|d3dag|rulegraph|filegraph|(detailed-)?summary|lint|list[\w-]*)(=.*)?"
)
_OWN_OUTPUT = re.compile(r"-[pqrk]*[nh][pqrk]*|--(dry-?run|help|version|verbose|report.*)")
# On one machine, a single job measures every batch, so that each point is spread over the run.
WHOLE_RUN = "_all/tables"  # No experiment's id starts like this.


def code(step: str) -> list[str]:
    """The Python files that a step's output depends on."""
    return sorted(map(str, code_files(step)))


def run_files(name: str) -> RunFiles:
    if not re.fullmatch(r"\w[\w .+=@-]{0,63}", name) or name == "published" or name[-1] == " ":
        raise InputError(
            f"'{name}' cannot name a run: use letters, digits, spaces and . _ + = @ -, "
            "and not 'published'"
        )
    return RunFiles(name)


def lock_run(files: RunFiles) -> IO[str]:
    """Snakemake's own lock would stay behind when its process dies."""
    if Path(files.folder).exists() and not os.access(files.folder, os.W_OK):
        raise InputError(f"cannot write to {files.folder}; copy the run to a folder of your own")
    try:
        return lock(Path(files.folder, ".lock"), wait=False)
    except BlockingIOError:
        raise InputError(f"the run '{files.name}' is already in progress") from None


def only_looks(options: Iterable[str]) -> bool:
    """Whether Snakemake would do no work, or was asked for output of its own."""
    return any(_LOOKING.fullmatch(option) or _OWN_OUTPUT.fullmatch(option) for option in options)


def call_snakemake(
    files: RunFiles, choices: dict[str, object], folder: Path, options: list[str]
) -> int:
    """Gives its exit status.

    The choices go in a file: Snakemake's --config would read a run named 007 as the number 7,
    and a job's second parsing would take an argument for Apptainer as its own.
    """
    text = json.dumps(choices | {"run": files.name})
    request = folder / f".snakemake/requests/{hashlib.sha256(text.encode()).hexdigest()[:16]}.json"
    try:
        write_if_changed(request, text)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    from snakemake.cli import main as snakemake  # Slow to import.

    places = ["--directory", str(folder), "--snakefile", str(ROOT / "Snakefile")]
    sys.argv = ["snakemake", "--configfile", str(request), *places, *options]
    try:
        snakemake()
    except SystemExit as end:
        return end.code if isinstance(end.code, int) else int(end.code is not None)
    return 0


def start_workflow(
    files: RunFiles, choices: dict[str, object], folder: Path, options: list[str]
) -> None:
    """With Snakemake's own output. Exits with its status."""
    status = call_snakemake(files, choices, folder, options)
    if (folder / files.report).exists():
        print(f"report: {folder / files.report}")
    sys.exit(status)


class Run:
    """Constructing one reads and checks every config, and writes nothing. Raises InputError."""

    def __init__(
        self,
        preset: str,
        paper_ids: Sequence[str],
        files: Sequence[Path],
        name: str,
        longest_s: float | None = None,
        tables: Sequence[str] = (),
    ) -> None:
        load_preset(preset)
        self.files = run_files(name)
        known = papers()
        implied = [name for name in selection.experiments_in(tables) if name in known or not files]
        for paper in [*paper_ids, *implied]:
            if paper not in known:
                raise InputError(unknown("paper", paper, known))
        chosen = [
            known[p] for p in ([*paper_ids, *implied] if paper_ids or files or tables else known)
        ]
        self.container: Container | None = None
        self.contained = self.again = False
        self._outdated_report: int | None = None  # Its time.
        self.cluster: Cluster | None = None
        self.experiments: dict[str, Experiment] = {}
        for path in dict.fromkeys([*chosen, *files]):
            experiment = load_experiment(path, preset, longest_s)
            if self.experiments.setdefault(experiment.plan.id, experiment) is not experiment:
                raise InputError(f"{path}:1: another experiment has the id '{experiment.plan.id}'")
        if tables:
            selected = selection.select(self.experiments, tables, paper_ids)
            if unused := [e.path for name, e in self.experiments.items() if name not in selected]:
                raise InputError(
                    f"{unused[0]} has no effect, since --table names none of its tables"
                )
            self.experiments = selected
        self.batches: dict[str, Batch] = {
            str(k): v for k, v in split(share_points(table_groups(self.experiments))).items()
        }

    @classmethod
    def from_config(
        cls, config: Mapping[str, Any], main_process: bool, dry_run: bool = False
    ) -> "Run":
        """From Snakemake's --config. On bad input, says why and exits with status 2."""

        def listed(key: str) -> list[str]:
            value = config.get(key, [])
            return [str(item) for item in (value if isinstance(value, list) else [value])]

        try:
            require_linux()
            for key in config:
                if key not in CONFIG_KEYS:
                    raise InputError(unknown("--config key", key, CONFIG_KEYS))
            preset = str(config.get("preset", "quick"))
            files = [Path(file) for file in listed("file")]
            longest_s = parse_real(str(config["longest_s"])) if "longest_s" in config else None
            name = str(config.get("run", preset))
            run = cls(preset, listed("paper"), files, name, longest_s, listed("table"))
            run.cluster = Cluster(**config["slurm"]) if "slurm" in config else None
            run.contained = "container" in config
            if listed("container_args") and not run.contained:
                raise InputError("container_args has no effect without container")
            run.again = bool(config.get("again"))
            if main_process:
                if run.contained:
                    run.container = Container.of(
                        Path(config["container"]), listed("container_args")
                    )
                run.start(dry_run or any(map(_LOOKING.fullmatch, sys.argv)))
        except (InputError, JobError) as error:
            tell(f"error: {error}")
            raise SystemExit(2) from None
        return run

    def _look_at_own_drivers(self) -> None:
        configs = [e.path for e in self.experiments.values() if e.path]
        ours = [Path(self.files.results), Path(self.files.tables("")).parent, build_dir()]
        ignored = {path.resolve() for path in ours + configs}
        known: dict[tuple[object, ...], str] = {}
        for name, group in (item for b in self.batches.values() for item in b.groups.items()):
            home = (self.experiments[name.split("/")[0]].path or ROOT).parent
            for impl, command in group.own_programs.items():
                if (key := (home, *command)) not in known:
                    known[key] = digest_of_reads(command, home, ignored)
                group.reads[impl] = known[key]

    def _write_jobs(self) -> None:
        """Removes the marks of those that must run again for a reason that Snakemake cannot see."""
        groups = [group for batch in self.batches.values() for group in batch.groups.values()]
        retried = run_state.retry_builds(self.files, self._built(groups))
        for name, batch in self.batches.items():
            place, mark = name.split("/"), Path(self._measured(name))
            changed = write_if_changed(self.files.jobs(*place), batch.model_dump_json(indent=1))
            changed |= self.again or bool(retried & self._built(batch.groups.values()))
            if changed or run_state.has_failed(self.files, name, batch):
                Path(self.files.verified(*place)).unlink(missing_ok=True)
                mark.unlink(missing_ok=True)
            covered = mark.exists() and name.encode() in mark.read_bytes().splitlines()
            if not (covered and run_state.is_measured(self.files, batch)):
                mark.unlink(missing_ok=True)

    def start(self, only_looking: bool = False) -> None:
        """Takes the run's lock, and writes the plans and jobs that have changed."""
        self._look_at_own_drivers()
        sources, home = run_state.sources_of(self.experiments), Path.cwd()
        if only_looking:
            run_state.enter_a_copy(self.files)
        self._lock = lock_run(self.files)
        run_state.claim_names(self.files, self.experiments, sources, home)
        write_if_changed(
            self.files.container, self.container.model_dump_json() if self.container else "null"
        )
        for step in ("measure", "present"):
            write_if_changed(self.files.code(step), digest(code_files(step)))
        for name, experiment in self.experiments.items():
            for warning in experiment.warnings:
                tell(f"warning: {warning}")
            plan, stored = experiment.plan, Path(self.files.plan(name))
            if plan.tables_left_out:
                plan = selection.with_earlier_tables(plan, stored)
            write_if_changed(stored, plan_json(plan, exclude_none=True))
            for outputs in (Outputs(self.files, kind, name) for kind in KINDS):
                if not outputs.are_current():
                    outputs.discard_copies()
        self._write_jobs()
        if not only_looking and not is_watched():
            atexit.register(self._tell_reuse, run_state.Reuse(self.files), home)

    def _tell_reuse(self, reuse: run_state.Reuse, home: Path) -> None:
        """Unless the call ended before its report."""
        os.chdir(home)
        report = Path(self.files.report)
        if report.exists() and report.stat().st_mtime_ns != self._outdated_report:
            for line in reuse.lines(table_groups(self.experiments)):
                print(line, file=sys.stderr)

    def begin(self, dag_settings: Any) -> None:
        """For when Snakemake has found work to do. It would finish its jobs after a SIGTERM."""
        signal.signal(
            signal.SIGTERM, signal.default_int_handler if self.cluster else signal.SIG_DFL
        )
        if Path(self.files.report).exists():
            self._outdated_report = Path(self.files.report).stat().st_mtime_ns
        forced = {*map(str, dag_settings.forcerun)} & {"verify", "measure"}
        if self.again or forced or dag_settings.forceall:
            os.environ[AGAIN] = "1"

    def shell_prefix(self) -> str:
        """Not a rule's parameter, or a run would start over whenever Python had another path."""
        command = shlex.join([sys.executable, "-m", "abebench.steps", self.files.name])
        return f'step() {{ exec {command} "$@"; }}; '.replace("{", "{{").replace("}", "}}")

    def build_state(self, wildcards: Any) -> str:
        """The build reruns when this changes: on an edit, or once a missing tool is installed."""
        tool = "found" if RECIPES[wildcards.impl].find_tool() else "missing"
        return f"{build.state(wildcards.impl)}, tool {tool}"

    def batch_names(self, wildcards: Any) -> list[str]:
        """Of a verifying or measuring job."""
        name = f"{wildcards.experiment}/{wildcards.table}"
        return list(self.batches) if name == WHOLE_RUN else [name]

    def groups(self, wildcards: Any) -> list[Group]:
        jobs = self.jobs()
        return [group for name in self.batch_names(wildcards) for group in jobs[name]]

    def group(self, wildcards: Any) -> Group:
        return self.experiments[wildcards.experiment].groups[wildcards.table]

    def each_batch(self, path: Callable[[str, str], str]) -> Callable[[Any], list[str]]:
        return lambda wildcards: [path(*name.split("/")) for name in self.batch_names(wildcards)]

    @staticmethod
    def _built(groups: Iterable[Group]) -> set[str]:
        return {impl for group in groups for impl in group.impls - set(group.commands)}

    def drivers(self, wildcards: Any) -> list[str]:
        """An image brings its own."""
        built = () if self.contained else sorted(self._built(self.groups(wildcards)))
        return [self.files.container, *map(self.files.driver, built)]

    @property
    def retries(self) -> int:
        return RETRIES if self.cluster else 0

    def jobs(self) -> dict[str, list[Group]]:
        """What each job on a cluster measures."""
        return {
            name: [g for g in b.groups.values() if g.points] for name, b in self.batches.items()
        }

    def resources(self) -> dict[str, Callable[..., Any]]:
        return self.cluster.rule_resources(self.groups) if self.cluster else {}

    def verify_resources(self) -> dict[str, Callable[..., Any] | int]:
        """Snakemake adds up the times of a job's steps, and the measuring step asks for all."""
        return {**self.resources(), "runtime": 0} if self.cluster else {}

    def threads(self, wildcards: Any) -> int:
        return max(point.threads for group in self.groups(wildcards) for point in group.points)

    def _measured(self, batch: str) -> str:
        return self.files.measured(*(batch if self.cluster else WHOLE_RUN).split("/"))

    def measured(self, wildcards: Any) -> list[str]:
        """The marks of the jobs that write an experiment's records."""
        ours = {
            f"{wildcards.experiment}/{t}" for t in self.experiments[wildcards.experiment].groups
        }
        return sorted({self._measured(n) for n, b in self.batches.items() if ours & set(b.owners)})

    def all_measured(self) -> list[str]:
        return sorted(set(map(self._measured, self.batches)))

    def describe_job(self, wildcards: Any) -> str:
        tables = [t for name in self.batch_names(wildcards) for t in self.batches[name].owners]
        return ", ".join(tables) if len(tables) < 4 else f"{tables[0]} and {len(tables) - 1} more"

    def records(self, wildcards: Any) -> list[str]:
        name = wildcards.experiment
        return [self.files.records(name, table) for table in self.experiments[name].groups]

    def all_records(self) -> list[str]:
        experiments = self.experiments.items()
        return [self.files.records(name, table) for name, e in experiments for table in e.groups]

    def each_experiment(self, path: Callable[[str], str]) -> list[str]:
        return [path(name) for name in self.experiments]

    def all_outputs(self) -> list[str]:
        return [self.files.made(kind, name) for name in self.experiments for kind in KINDS]
