"""`abebench import`: checks a bundle's records, and adds them to the run in the working folder."""

import functools
from collections import defaultdict
from pathlib import Path

from pydantic import ValidationError

from abebench.bundles.answers import Reply, read_replies
from abebench.formats.layout import RunFiles
from abebench.formats.manifest import GPU_CHECK, MANIFEST, Manifest, round_file, vectors_file
from abebench.formats.names import OWN_IMPL
from abebench.formats.plan import Group
from abebench.formats.record import Check, Launch, Provenance, Record
from abebench.formats.record_files import replace_records, shown_tables, warn_once
from abebench.formats.table_id import TableId
from abebench.formats.versions import BUNDLE, GPU_ARCHIVE, read_versioned
from abebench.impls.build import get_driver
from abebench.measuring.checks.verify import Progress, limits, verify_model
from abebench.measuring.launch.privacy import plan_json, without_names, without_paths
from abebench.measuring.launch.process import ask
from abebench.measuring.launch.provenance import now
from abebench.measuring.merging import is_sound, merge, read_answer, unanswered
from abebench.measuring.timing.quiet import Floors, learn_floors
from abebench.schemes import describe_point
from abebench.util.errors import InputError, JobError
from abebench.util.files import read_text, write_atomically

_CHECKS = "checks"
_COUNTS_WITHOUT_JOBS = (2, 1)  # All the numbers of trials that a bundle has ever asked for.
_LAST_STEP = "profile"


class Bundle:
    """Reads a bundle. Its methods raise InputError for files that the script did not write."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.manifest = read_versioned(Manifest, folder / MANIFEST, BUNDLE, GPU_ARCHIVE)
        except OSError as error:
            raise InputError(f"{folder} is no bundle: {MANIFEST}: {error.strerror}") from None
        except ValidationError:
            raise InputError(f"{folder / MANIFEST} is damaged") from None
        if not any(folder.glob("records/*.jsonl")) and not self.steps():
            raise InputError(f"{folder} has no records; run its run.sh, and copy records/ back")

    def steps(self) -> list[str]:
        """Returns a line for each step of a GPU check, and none for other bundles."""
        summary = self.folder / _CHECKS / "summary.txt"
        return read_text(summary).splitlines() if summary.exists() else []

    def faults(self) -> list[str]:
        """Names the steps of a GPU check that failed, and says if it never came to its end."""
        steps = dict(step.partition(": ")[::2] for step in self.steps())
        faults = [name for name, outcome in steps.items() if outcome.startswith("FAILED")]
        if self.manifest.target == GPU_CHECK and _LAST_STEP not in steps:
            faults.append("the steps that it did not reach")
        return faults

    def _checks(self, reply: Reply, group: Group) -> dict[str, Check]:
        """Checks this machine's vectors by the model, and the other machine's against them."""
        settings = group.settings.model_copy(update={"seed": self.manifest.seed})
        here, driver = reply.point.model_copy(update={"backend": None}), get_driver(OWN_IMPL)

        def digest(count: int) -> str | None:
            job = here.job("vectors", self.manifest.seed, count=count, digest=True)
            return ask(driver.command, job, *limits(here, settings)).get("digest")

        counts = [reply.job["count"]] if "count" in reply.job else _COUNTS_WITHOUT_JOBS
        theirs = reply.answer.get("digest")
        count = next((count for count in counts if theirs and digest(count) == theirs), None)
        verdict = verify_model(here, driver, settings, count or counts[0])
        if "error" in verdict:
            raise JobError(verdict["error"])
        detail = "its vectors must equal those that the model checked"
        return {**verdict["checks"], "same_vectors": {"passed": bool(count), "detail": detail}}

    def _launches(self, experiment: str, table: str) -> dict[str, list[Launch]]:
        """Reads a table's launches, by the key of their point."""
        manifest, group = self.manifest, self.manifest.groups[experiment][table]
        launches: dict[str, list[Launch]] = defaultdict(list)
        for index in range(group.settings.rounds):
            name = round_file(experiment, table, index)
            for reply in read_replies(self.folder, name, group, manifest.seed, index):
                history = launches[reply.point.key]
                if reply.answer and all(map(is_sound, history)):
                    try:
                        history.append(read_answer(reply.answer, reply.point))
                    except JobError as error:
                        history.append(unanswered("error", str(error)))
        return launches

    @functools.cached_property
    def _floors(self) -> Floors | None:
        """The probe's floors, learnt from the whole bundle as a run learns them."""
        tables = (
            self._launches(e, t) for e, groups in self.manifest.groups.items() for t in groups
        )
        launches = (launch for table in tables for each in table.values() for launch in each)
        return learn_floors((OWN_IMPL, launch) for launch in launches).get(OWN_IMPL)

    def records(self, experiment: str, table: str, progress: Progress) -> list[Record]:
        """Makes the records of the points that this table measures."""
        manifest, group = self.manifest, self.manifest.groups[experiment][table]
        launches = self._launches(experiment, table)
        floors = self._floors if group.settings.budget_s > 0 else None
        digests = read_replies(self.folder, vectors_file(experiment, table), group, manifest.seed)
        modelled = {reply.point.key: reply for reply in digests}

        records = []
        for point in group.points:
            reason = (
                "the bundle was not run this far"
                if point.impl == OWN_IMPL
                else f"a bundle has no {point.impl}"
            )
            history = launches[point.key] or [unanswered("skipped", reason)]
            if is_sound(history[-1]) and point.key in modelled:
                progress(f"{experiment}/{table}: {describe_point(point)}")
                history[-1]["checks"] |= self._checks(modelled[point.key], group)
            origin: Provenance = {
                "sources": manifest.sources,
                "revision": manifest.revision,
                "time": now(),
                "bundle": manifest.id,
            }
            records.append(merge(point, manifest.seed, history, origin, floors))
            if is_sound(history[-1]) and point.key not in modelled:
                records[-1]["notes"].append("too large for the Python model under these settings")
        return records

    def add_to(self, files: RunFiles, progress: Progress) -> None:
        """Adds the records beside the run's own. Nothing is written unless all can be read."""
        measured = {
            TableId.of(name, table): {r["point"]: r for r in self.records(name, table, progress)}
            for name, groups in self.manifest.groups.items()
            for table in groups
        }
        for table, records in measured.items():
            owners = self.manifest.owners.get(table) or dict.fromkeys(records, table)
            replace_records(
                Path(files.imported(self.manifest.id, *table.parts)),
                (measured[owner][key] for key, owner in owners.items()),
                Path(files.replaced(f"{table}.jsonl")),
            )
        for log in self.folder.glob(f"{_CHECKS}/*"):
            data: str | bytes = log.read_bytes()
            if log.suffix == ".txt":
                data = without_names(without_paths(log.read_text("utf-8", errors="replace")))
            write_atomically(Path(files.checks(self.manifest.id), log.name), data)
        for plan in self.manifest.plans:
            if not Path(files.plan(plan.id)).exists():
                write_atomically(files.plan(plan.id), plan_json(plan))
        if hidden := sorted(measured.keys() - shown_tables(files)):
            warn_once(
                f"the run '{files.name}' has no table {', '.join(hidden)}, so it neither shows nor "
                "judges their records; import the bundle under another --run to see them"
            )
