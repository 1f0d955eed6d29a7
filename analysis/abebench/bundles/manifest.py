"""What a bundle is for, and the jobs that are written into it.

The jobs follow from today's estimates, so reading a bundle never works them out again.
"""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel

from abebench.formats.names import OWN_IMPL
from abebench.formats.plan import ExperimentPlan, Group, Point
from abebench.formats.table_id import TableId
from abebench.measuring.checks.verify import model_trials
from abebench.measuring.measurement import measure_job
from abebench.planning.points import expected_launches

MANIFEST = "bundle.json"
GPU_CHECK = "gpu-check"  # The target of such a bundle, and the id of its experiment.
Jobs = list[tuple[Point, dict[str, Any]]]


class Manifest(BaseModel):
    schema_version: Literal[1] = 1
    id: str
    target: str
    seed: int | str
    sources: str
    revision: str | None
    plans: list[ExperimentPlan]
    groups: dict[str, dict[str, Group]]  # By experiment and table, the points that it measures.
    # As in a Batch. A table that is not named here measures all its points itself.
    owners: dict[TableId, dict[str, TableId]] = {}

    @property
    def run_name(self) -> str:
        """Each check of a GPU is a run of its own, so that `compare` can set two side by side."""
        return f"{GPU_CHECK}-{self.id}" if self.target == GPU_CHECK else self.target

    def vector_jobs(self, group: Group) -> Jobs:
        """Only their digests come back."""
        return [
            (point, point.job("vectors", self.seed, count=count, digest=True))
            for point in group.points
            if point.impl == OWN_IMPL and (count := model_trials(point, group.settings))
        ]

    def round_jobs(self, group: Group) -> Iterator[Jobs]:
        settings = group.settings
        for index in range(settings.rounds):
            alive = [
                p
                for p in group.points
                if p.impl == OWN_IMPL and index < expected_launches(p, settings)
            ]
            if alive:
                yield [
                    (p, measure_job(p, settings, self.seed, index))
                    for p in alive[:: -1 if index % 2 else 1]
                ]


def vectors_file(experiment: str, table: str) -> str:
    return f"{experiment}.{table}.digests.jsonl"


def round_file(experiment: str, table: str, index: int) -> str:
    return f"{experiment}.{table}.round-{index:04}.jsonl"
