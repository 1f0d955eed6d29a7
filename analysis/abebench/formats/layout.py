"""Where a run keeps its files."""

from dataclasses import dataclass
from pathlib import Path

from abebench.util.paths import in_order


@dataclass(frozen=True)
class RunFiles:
    """The files of a run, relative to the working folder. Arguments may be Snakemake wildcards."""

    name: str
    results: str = "results"

    @property
    def folder(self) -> str:
        return f"{self.results}/{self.name}"

    @property
    def container(self) -> str:
        return f"{self.folder}/container.json"

    @property
    def configs(self) -> str:
        """Names the config of each experiment."""
        return f"{self.folder}/configs.json"

    def code(self, step: str) -> str:
        """Holds the digest of the step's code."""
        return f"{self.folder}/code/{step}.txt"

    def replaced(self, name: str) -> str:
        """Where what a later call has replaced is kept."""
        return f"{self.folder}/replaced/{name}"

    def made(self, kind: str, experiment: str) -> str:
        return f"{self.folder}/made/{kind}/{experiment}"

    def experiments(self) -> list[str]:
        """Those that have a plan."""
        return in_order(path.stem for path in Path(self.folder).glob("plans/[!.]*.json"))

    @property
    def report(self) -> str:
        return f"{self.folder}/report/index.html"

    @property
    def downloads(self) -> str:
        """What the report links to."""
        return f"{self.folder}/report/files"

    @property
    def verdict(self) -> str:
        return f"{self.folder}/passed.txt"

    def plan(self, experiment: str) -> str:
        return f"{self.folder}/plans/{experiment}.json"

    def driver(self, impl: str) -> str:
        return f"{self.folder}/drivers/{impl}.json"

    def jobs(self, experiment: str, table: str) -> str:
        return f"{self.folder}/jobs/{experiment}/{table}.json"

    def verified(self, experiment: str, table: str) -> str:
        return f"{self.folder}/verified/{experiment}/{table}.json"

    def measured(self, experiment: str, table: str) -> str:
        """Marks a measuring job as done. Records are not its output, which Snakemake deletes."""
        return f"{self.folder}/measured/{experiment}/{table}.txt"

    def journal(self, experiment: str, table: str) -> str:
        return f"{self.folder}/unfinished/{experiment}/{table}"

    def records(self, experiment: str, table: str) -> str:
        return f"{self.folder}/records/{experiment}/{table}.jsonl"

    def imported(self, bundle: str, experiment: str, table: str) -> str:
        return f"{self.folder}/imported/{bundle}/{experiment}/{table}.jsonl"

    def checks(self, bundle: str) -> str:
        """The logs and the profile of a GPU check."""
        return f"{self.folder}/checks/{bundle}"

    def all_records(self, experiment: str, table: str) -> list[Path]:
        """Those that exist: the run's own, and then those of each bundle."""
        bundles = sorted(path.name for path in Path(self.folder).glob("imported/*"))
        paths = [
            self.records(experiment, table),
            *(self.imported(b, experiment, table) for b in bundles),
        ]
        return [Path(path) for path in paths if Path(path).exists()]

    def figures(self, experiment: str) -> str:
        return f"{self.folder}/figures/{experiment}"

    def tables(self, experiment: str) -> str:
        return f"paper-tables/{self.name}/{experiment}"

    def log(self, step: str) -> str:
        return f"{self.folder}/logs/{step}.log"
