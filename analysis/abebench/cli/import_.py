"""`abebench import`: brings a bundle's records back."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from abebench.bundles.archive import as_folder
from abebench.bundles.reading import Bundle
from abebench.cli.options import Folder
from abebench.cli.report import present
from abebench.formats.layout import run_files
from abebench.util.errors import JobError
from abebench.util.progress import show_progress
from abebench.workflow.run_state import lock_run


def import_(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="BUNDLE", help="The folder with its records, or a GPU check's archive."
        ),
    ],
    name: Annotated[
        str | None,
        typer.Option(
            "--run", metavar="NAME", help="A new run, or one to fill in. By default, the target's."
        ),
    ] = None,
    folder: Folder = Path(),
) -> None:
    """Check a bundle's records, and regenerate a run's tables with them."""
    with as_folder(source.absolute()) as unpacked:
        returned = Bundle(unpacked)
        files = run_files(returned.manifest.run_name if name is None else name)
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.chdir(folder), lock_run(files):
            with show_progress("import") as progress:
                returned.add_to(files, progress)
            logs = Path(files.checks(returned.manifest.id)).absolute()
            if steps := returned.steps():
                print(*steps, f"logs: {logs}", sep="\n")
            failed = returned.faults()
            present(files)
    if failed:
        raise JobError(f"the GPU check failed in {', '.join(failed)}; see {logs}")
