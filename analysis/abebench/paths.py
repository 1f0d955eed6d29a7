"""Where the project's own files are, in a checkout or an installed package, and a run's layout."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
INSTALLED = (PACKAGE / "share").is_dir()
ROOT = PACKAGE / "share" if INSTALLED else PACKAGE.parents[1]
CONFIGS = ROOT / "configs"
IMPL = ROOT / "impl"
PUBLISHED = ROOT / "paper-tables" / "published"
PRESENTING = ("reporting", "cli")  # The packages that checking and measuring never import.


def code_files(step: str) -> list[Path]:
    """The files of the package that a step's output may depend on."""
    apart = ("share", *(() if step == "present" else PRESENTING))
    tops = [path for path in PACKAGE.iterdir() if path.name not in apart]
    files = (file for path in tops for file in [path, *path.rglob("*")])
    return [
        file for file in files if file.suffix in (".py", ".html", ".css", ".js") and file.is_file()
    ]


def listed_words(path: Path, group: str = "") -> list[str]:
    """Of one of our own lists: all its words, or those on the line `GROUP: ...`."""
    lines = [line.split() for line in path.read_text().splitlines() if not line.startswith("#")]
    if group:
        return next(words[1:] for words in lines if words[:1] == [f"{group}:"])
    return [word for words in lines for word in words]


def in_order(experiments: Iterable[str]) -> list[str]:
    """The project's own as it presents them, and then the others by name."""
    names, order = set(experiments), listed_words(CONFIGS / "order.txt")
    return [name for name in order if name in names] + sorted(names - set(order))


def build_dir() -> Path:
    """An installation is never written to: it builds in the user's cache."""
    if chosen := os.environ.get("ABEBENCH_BUILD_DIR"):
        return Path(chosen).resolve()
    if not INSTALLED:
        return ROOT / "build"
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "abebench" / hashlib.sha256(bytes(ROOT)).hexdigest()[:12]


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
