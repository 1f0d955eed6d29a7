"""`abebench gpu-check`: tests the CUDA back end on a GPU."""

import os
from pathlib import Path
from typing import Annotated

import typer

from abebench.bundles import gpu_check as checking
from abebench.cli.import_ import import_
from abebench.cli.options import Folder, Preset
from abebench.formats.layout import run_files
from abebench.util.errors import InputError


def gpu_check(
    output: Annotated[
        Path | None,
        typer.Option(
            "--bundle", metavar="DIR", help="Write the check, for a machine with no Python."
        ),
    ] = None,
    preset: Preset = "full",
    folder: Folder = Path(),
) -> None:
    """Test, time, sanitize and profile the CUDA back end on a GPU."""
    if output and folder != Path():
        raise InputError("--dir has no effect with --bundle; give it to `abebench import`")
    os.environ.setdefault("ABEBENCH_CUDA", "1")
    manifest = checking.plan_check(preset)
    if output:
        checking.write_check_bundle(manifest, output)
        print(
            f"Copy {output} to the GPU's machine, run `sh run.sh` in it, "
            f"and import the {checking.ARCHIVE} that it writes."
        )
        return
    driver = checking.device_driver()
    place = folder.absolute() / run_files(manifest.run_name).folder / "bundle"
    import_(checking.check_here(manifest, driver, place), folder=folder)
