"""`abebench import`: checks a bundle's records, and adds them to the run in the working folder."""

import functools
from collections import defaultdict
from pathlib import Path

from pydantic import ValidationError

from abebench.building.build import get_driver
from abebench.bundles.manifest import MANIFEST, Jobs, Manifest, round_file, vectors_file
from abebench.errors import InputError, JobError
from abebench.files import read_text, write_atomically
from abebench.paths import RunFiles
from abebench.running.process import ask, json_lines
from abebench.running.provenance import now
from abebench.running.quiet import Floors, learn_floors
from abebench.running.records import is_sound, merge, read_answer, unanswered
from abebench.running.store import replace_records
from abebench.running.verify import Progress, limits, verify_model
from abebench.schemes.base import Record
from abebench.workflow.plan import OWN_IMPL, Group, Point

_CHECKS = "checks"


class Bundle:
    """Every method raises InputError for files that are not what the script wrote."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        except OSError as error:
            raise InputError(f"{folder} is no bundle: {MANIFEST}: {error.strerror}") from None
        except ValidationError:
            raise InputError(
                f"{folder / MANIFEST} is damaged, or comes from a newer abebench"
            ) from None
        if not any(folder.glob("records/*.jsonl")) and not self.steps():
            raise InputError(f"{folder} has no records; run its run.sh, and copy records/ back")

    def steps(self) -> list[str]:
        """A line for each step of a GPU check, and none for other bundles."""
        summary = self.folder / _CHECKS / "summary.txt"
        return read_text(summary).splitlines() if summary.exists() else []

    def _answers(self, name: str, jobs: Jobs) -> list[tuple[Point, Record]]:
        """None if the script did not get that far."""
        path = self.folder / "records" / name
        if not path.exists():
            return []
        try:
            with path.open("rb") as file:
                answers = list(json_lines(file))
        except JobError as error:
            raise InputError(f"{path}: {error}") from None
        if len(answers) != len(jobs):
            raise InputError(f"{path}: it has {len(answers)} records for {len(jobs)} jobs")
        for line, ((_, job), answer) in enumerate(zip(jobs, answers, strict=True), 1):
            asked = (job["scheme"], str(job["seed"]), job["round"])
            given = (answer.get("scheme"), str(answer.get("seed")), answer.get("round"))
            params = answer.get("params")
            fits = (
                given == asked
                and isinstance(params, dict)
                and job["params"].items() <= params.items()
            )
            if not fits and answer.get("status") != "error":
                raise InputError(f"{path}:{line}: this record answers another job or bundle")
        return [(point, answer) for (point, _), answer in zip(jobs, answers, strict=True)]

    def _checks(self, point: Point, job: Record, digest: str | None, group: Group) -> Record:
        """The model checks this machine's vectors, and the other machine's must be the same."""
        settings = group.settings.model_copy(update={"seed": self.manifest.seed})
        here, driver = point.model_copy(update={"backend": None}), get_driver(OWN_IMPL)
        verdict = verify_model(here, driver, settings)
        if "error" in verdict:
            raise JobError(verdict["error"])
        ours = ask(driver.command, job | {"backend": None}, *limits(point, settings)).get("digest")
        detail = "its vectors must equal those that the model checked"
        same = {"passed": digest is not None and digest == ours, "detail": detail}
        return {**verdict["checks"], "same_vectors": same}

    def _launches(self, experiment: str, table: str) -> dict[str, list[Record]]:
        """By the key of their point."""
        manifest, group = self.manifest, self.manifest.groups[experiment][table]
        launches: dict[str, list[Record]] = defaultdict(list)
        for index, jobs in enumerate(manifest.round_jobs(group)):
            for point, answer in self._answers(round_file(experiment, table, index), jobs):
                if all(map(is_sound, launches[point.key])):
                    try:
                        launches[point.key].append(read_answer(answer, point))
                    except JobError as error:
                        launches[point.key].append(unanswered("error", str(error)))
        return launches

    @functools.cached_property
    def _floors(self) -> Floors | None:
        """From the whole bundle, as a run learns them from all its launches."""
        tables = (
            self._launches(e, t) for e, groups in self.manifest.groups.items() for t in groups
        )
        launches = (launch for table in tables for each in table.values() for launch in each)
        return learn_floors((OWN_IMPL, launch) for launch in launches).get(OWN_IMPL)

    def records(self, experiment: str, table: str, progress: Progress) -> list[Record]:
        """Of the points that this table measures."""
        manifest, group = self.manifest, self.manifest.groups[experiment][table]
        launches = self._launches(experiment, table)
        floors = self._floors if group.settings.budget_s > 0 else None
        jobs = manifest.vector_jobs(group)
        digests = {
            p.key: a.get("digest") for p, a in self._answers(vectors_file(experiment, table), jobs)
        }
        modelled = {point.key: job for point, job in jobs}

        records = []
        for point in group.points:
            reason = (
                "the bundle was not run this far"
                if point.impl == OWN_IMPL
                else f"a bundle has no {point.impl}"
            )
            history = launches[point.key] or [unanswered("skipped", reason)]
            if is_sound(history[-1]) and point.key in modelled:
                progress(f"{experiment}/{table}: {point.describe()}")
                history[-1]["checks"] |= self._checks(
                    point, modelled[point.key], digests.get(point.key), group
                )
            origin = {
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
        """Beside the run's own records, which stay. Nothing is written unless all can be read."""
        measured = {
            f"{name}/{table}": {r["point"]: r for r in self.records(name, table, progress)}
            for name, groups in self.manifest.groups.items()
            for table in groups
        }
        for table, own in measured.items():
            owners = self.manifest.owners.get(table) or dict.fromkeys(own, table)
            replace_records(
                Path(files.imported(self.manifest.id, *table.split("/"))),
                (measured[owner][key] for key, owner in owners.items()),
                Path(files.replaced(f"{table}.jsonl")),
            )
        for log in self.folder.glob(f"{_CHECKS}/*"):
            write_atomically(Path(files.checks(self.manifest.id), log.name), log.read_bytes())
        for plan in self.manifest.plans:
            if not Path(files.plan(plan.id)).exists():
                write_atomically(files.plan(plan.id), plan.model_dump_json())
