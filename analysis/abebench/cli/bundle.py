"""`abebench bundle`: takes the measuring to another machine."""

import os
from pathlib import Path
from typing import Annotated

import typer

from abebench.bundles.writing import write_bundle
from abebench.cli.options import Configs, Papers, Preset
from abebench.planning.run import Run


def bundle(
    target: Annotated[str, typer.Option(metavar="NAME", help="x86_64, aarch64, armv7 or cuda.")],
    preset: Preset = "quick",
    paper: Papers = None,
    config: Configs = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="By default, bundle-TARGET."),
    ] = None,
) -> None:
    """Write a folder that measures on a machine with no Python."""
    if target == "cuda":
        os.environ["ABEBENCH_CUDA"] = "1"
    output = output or Path(f"bundle-{target}")
    write_bundle(target, Run(preset, paper or [], config or []).experiments, output)
    print(f"Copy {output} to the machine, run `sh run.sh` in it, copy it back, and import it.")
