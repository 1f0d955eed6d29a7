"""The commands that take measuring to another machine, and bring its results back."""

import contextlib
import os
from pathlib import Path
from typing import Annotated

import typer

from abebench.bundles import gpu_check as checking
from abebench.bundles.archive import as_folder
from abebench.bundles.reading import Bundle
from abebench.bundles.writing import write_bundle
from abebench.cli.options import Configs, Folder, Papers, Preset
from abebench.cli.runs import present
from abebench.util.errors import InputError, JobError
from abebench.util.progress import show_progress
from abebench.workflow.run import Run, lock_run, run_files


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
    write_bundle(target, Run(preset, paper or [], config or [], preset).experiments, output)
    print(f"Copy {output} to the machine, run `sh run.sh` in it, copy it back, and import it.")


def import_bundle(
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
    import_bundle(checking.check_here(manifest, driver, place), folder=folder)
