"""What a call chooses, as Snakemake's config and targets say it."""

import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError, field_validator

from abebench.planning.cluster import Cluster
from abebench.planning.config.experiment import papers
from abebench.planning.config.presets import PRESETS
from abebench.planning.run import Run
from abebench.util.errors import InputError

_TARGET = re.compile(
    r"(?:paper-tables|results)/(?P<run>[^/]+)/"
    r"(?:report/.*|passed\.txt|(?:figures/)?(?P<experiment>[^/]+)/(?P<table>[^/]+)\.\w+)"
)
_IMPLIED = "ABEBENCH_IMPLIED"  # For a job that parses the Snakefile again, with other targets.


class Choices(BaseModel, coerce_numbers_to_str=True):
    """The keys of Snakemake's config that are ours. Any other may be another workflow's."""

    preset: str = "quick"
    run: str | None = None
    paper: list[str] = []
    file: list[str] = []
    table: list[str] = []
    longest_s: float | None = None
    again: bool = False
    container: str | None = None
    slurm: Cluster = Cluster()

    @field_validator("paper", "file", "table", mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        return value if isinstance(value, list) else [value]

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> "Choices":
        try:
            return cls.model_validate(config)
        except ValidationError as error:
            fault = error.errors()[0]
            key = ".".join(map(str, fault["loc"]))
            raise InputError(f"the config's key '{key}': {fault['msg']}") from None

    @property
    def name(self) -> str:
        return self.preset if self.run is None else self.run

    def plan(self) -> Run:
        configs = [Path(file) for file in self.file]
        return Run(self.preset, self.paper, configs, self.longest_s, self.table)


def implied_by(targets: Sequence[str], config: Mapping[str, Any]) -> dict[str, Any]:
    """Reads the run, the preset and the tables from the paths that a user asks for."""
    found = [match for target in targets if (match := _TARGET.fullmatch(os.path.normpath(target)))]
    if len(runs := {match["run"] for match in found}) != 1:
        return {}
    implied: dict[str, Any] = {"run": (run := runs.pop())}
    if run in PRESETS:
        implied["preset"] = run
    elif not config.keys() & {"preset", "run"}:
        raise InputError(f"the path does not say the preset of '{run}'; add --config preset=NAME")
    ours = [match for match in found if match["experiment"] in papers()]
    if len(ours) == len(targets) and not config.keys() & {"paper", "file", "table"}:
        whole = {m["experiment"] for m in ours if m["table"] in ("claims", "all-tables", "README")}
        tables = [m for m in ours if m["experiment"] not in whole]
        implied["paper"] = sorted(whole)
        implied["table"] = [f"{match['experiment']}/{match['table']}" for match in tables]
    return implied


def implied_by_command_line(config: Mapping[str, Any], main_process: bool) -> dict[str, Any]:
    """Applies implied_by() to this call. Snakemake tells its targets only after the parsing."""
    if main_process:
        targets = []
        if any(_TARGET.fullmatch(os.path.normpath(word)) for word in sys.argv[1:]):
            from snakemake.cli import get_argument_parser

            targets = get_argument_parser().parse_known_args()[0].targets
        os.environ[_IMPLIED] = json.dumps(implied_by(targets, config))
    implied: dict[str, Any] = json.loads(os.environ.get(_IMPLIED, "{}"))
    return implied
