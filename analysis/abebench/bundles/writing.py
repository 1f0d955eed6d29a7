"""Writes a bundle: a folder that measures on a machine with no Python."""

import json
import platform
import re
import secrets
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from abebench.bundles.jobs import Jobs, round_jobs, vector_jobs
from abebench.formats.manifest import MANIFEST, Manifest, round_file, vectors_file
from abebench.formats.names import OWN_IMPL
from abebench.formats.table_id import TableId
from abebench.impls import native
from abebench.impls.build import build_target, get_driver, state
from abebench.measuring.checks.verify import choose_seed
from abebench.measuring.launch.privacy import plan_json
from abebench.measuring.launch.provenance import provenance
from abebench.planning.batches import share_points
from abebench.planning.config.experiment import Experiment, table_groups
from abebench.util.errors import InputError, JobError, unknown
from abebench.util.files import write_atomically
from abebench.util.paths import CONFIGS, listed_words

TARGETS = ("x86_64", "aarch64", "armv7", "cuda")
TIMING_SCRIPT = Path(__file__).with_name("run.sh")
GPU_SCRIPTS = Path(__file__).with_name("gpu")


def _link(name: str) -> Path:
    try:
        return build_target(name)
    except JobError as error:
        packages = " ".join(listed_words(CONFIGS / "system-packages.txt", "static"))
        raise JobError(f"{error}. On Debian or Ubuntu, a static link needs {packages}") from None


def static_driver(target: str) -> Path:
    """Builds a driver that needs no library of the target's, but glibc for CUDA."""
    if target == "cuda":
        if not native.cuda_options():
            raise JobError(
                "a CUDA driver needs nvcc: run `make install CUDA=1`, "
                "or install the package with its `cuda` extra"
            )
        if failure := get_driver(OWN_IMPL).cuda_failure:
            raise JobError(failure)
        return _link("abebench-driver-cuda")
    if target == platform.machine():
        return _link("abebench-driver-static")
    if f"qemu-{target}" not in native.TARGETS:
        raise JobError(f"a bundle for {target} must be made on such a machine")
    driver = get_driver(f"qemu-{target}")
    if driver.missing:
        raise JobError(driver.missing)
    return Path(driver.command[-1])


def require_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists, and may hold records; name another folder")


def make_manifest(target: str, experiments: Mapping[str, Experiment]) -> Manifest:
    shared = share_points(table_groups(experiments))
    return Manifest(
        id=secrets.token_hex(4),
        target=target,
        seed=choose_seed(next(iter(experiments.values())).plan.settings),
        sources=state(OWN_IMPL).partition("+")[0],
        revision=provenance()["revision"],
        plans=[experiment.plan for experiment in experiments.values()],
        groups={
            name: {table: shared.groups[TableId.of(name, table)] for table in experiment.groups}
            for name, experiment in experiments.items()
        },
        owners=shared.owners,
    )


def _job_files(manifest: Manifest) -> dict[str, Jobs]:
    files = {}
    for name, groups in manifest.groups.items():
        for table, group in groups.items():
            for index, jobs in enumerate(round_jobs(group, manifest.seed)):
                files[round_file(name, table, index)] = jobs
            if jobs := vector_jobs(group, manifest.seed):
                files[vectors_file(name, table)] = jobs
    return files


def write_jobs(manifest: Manifest, folder: Path) -> None:
    for name, jobs in _job_files(manifest).items():
        write_atomically(folder / "jobs" / name, "".join(json.dumps(job) + "\n" for _, job in jobs))
    write_atomically(folder / MANIFEST, plan_json(manifest))


def copy_script(script: Path, to: Path) -> None:
    shutil.copyfile(script, to)
    to.chmod(0o755)


def copy_driver(driver: Path, folder: Path, target: str) -> None:
    """Copies the driver into a bundle. One for CUDA brings our glibc, for nodes with an older."""
    shutil.copy(driver, folder / "abebench-driver")
    if target != "cuda":
        return
    listed = subprocess.check_output(["ldd", driver], text=True)
    libraries = [Path(name) for name in re.findall(r"(/.+) \(0x", listed)]
    libc = next(file for file in libraries if file.name == "libc.so.6")
    (folder / "glibc").mkdir()
    # The GPU's own driver asks for the last three, which must come from the same glibc.
    for file in [*libraries, *map(libc.with_name, ["libdl.so.2", "libpthread.so.0", "librt.so.1"])]:
        shutil.copy(file, folder / "glibc")
    copy_script(GPU_SCRIPTS / "use-glibc.sh", folder / "glibc" / "use.sh")


def write_bundle(target: str, experiments: Mapping[str, Experiment], folder: Path) -> None:
    if target not in TARGETS:
        raise InputError(unknown("target", target, TARGETS))
    require_unused(folder)
    manifest = make_manifest(target, experiments)
    if not _job_files(manifest):
        raise InputError("these experiments have nothing for our driver to measure")
    driver = static_driver(target)
    write_jobs(manifest, folder)
    copy_driver(driver, folder, target)
    copy_script(TIMING_SCRIPT, folder / "run.sh")
