"""What the programs in this folder share. Each prints what it finds, and fails if that is false."""

import csv
from typing import Any

from abebench.impls.build import get_driver
from abebench.measuring.checks.verify import vector_lines
from abebench.planning.config.presets import load_preset
from abebench.planning.points import make_point
from abebench.util.paths import PUBLISHED


def vectors(scheme: str, trials: int = 1, **given: object) -> list[dict[str, Any]]:
    """The lines of `abebench vectors` with a fixed seed: the keys, and then each trial."""
    point = make_point({"scheme": scheme} | {key: str(value) for key, value in given.items()})
    settings = load_preset("smoke").model_copy(update={"seed": 1})
    return list(vector_lines(point, get_driver("abebench"), settings, trials))


def published(table: str) -> list[dict[str, str]]:
    with (PUBLISHED / f"{table}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def confirm(finding: str, holds: bool) -> None:
    if not holds:
        raise SystemExit(f"not confirmed: {finding}")
    print(finding)
