"""`abebench report`: rebuilds what follows from a run's records."""

import contextlib
import shutil
from pathlib import Path
from typing import Annotated

import typer

from abebench.cli.options import Folder
from abebench.formats.layout import RunFiles, run_files
from abebench.util.errors import InputError
from abebench.util.paths import ROOT
from abebench.workflow import steps
from abebench.workflow.run_state import lock_run


def present(files: RunFiles) -> None:
    try:
        steps.present(files)
    finally:
        print(f"report: {Path(files.report).absolute()}")


def report(
    name: Annotated[str, typer.Argument(metavar="RUN", help="Such as reference.")],
    folder: Folder = Path(),
) -> None:
    """Rebuild a run's tables, figures and report from its records, with no compiler."""
    files = run_files(name)
    if (
        name == "reference"
        and (ROOT / files.folder / "plans").exists()
        and not (folder / files.folder / "plans").exists()
    ):
        for part in ("plans", "records"):
            shutil.copytree(
                ROOT / files.folder / part,
                folder / files.folder / part,
                copy_function=shutil.copyfile,
                dirs_exist_ok=True,
            )
    if not (folder / files.folder / "plans").is_dir():
        raise InputError(f"there is no run '{name}' in {folder / 'results'}")
    with contextlib.chdir(folder), lock_run(files):
        present(files)
