"""The manifest, which says what a bundle is for, and the names of the bundle's other files."""

from pydantic import BaseModel

from abebench.formats.plan import ExperimentPlan, Group
from abebench.formats.table_id import TableId
from abebench.formats.versions import BUNDLE, GPU_ARCHIVE

MANIFEST = "bundle.json"
GPU_CHECK = "gpu-check"  # The target of such a bundle, and the id of its experiment.


class Manifest(BaseModel):
    schema_version: int = BUNDLE.version
    archive_version: int = GPU_ARCHIVE.version  # Of the logs that a GPU check sends back.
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
        """The run to import into. Each GPU check has its own, so that two can be compared."""
        return f"{GPU_CHECK}-{self.id}" if self.target == GPU_CHECK else self.target


def vectors_file(experiment: str, table: str) -> str:
    return f"{experiment}.{table}.digests.jsonl"


def round_file(experiment: str, table: str, index: int) -> str:
    return f"{experiment}.{table}.round-{index:04}.jsonl"
