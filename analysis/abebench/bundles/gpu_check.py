"""`abebench gpu-check`: a bundle that also tests, sanitizes and profiles the CUDA back end."""

import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from abebench.bundles.jobs import vector_jobs
from abebench.bundles.writing import (
    GPU_SCRIPTS,
    TIMING_SCRIPT,
    copy_driver,
    copy_script,
    make_manifest,
    require_unused,
    static_driver,
    write_jobs,
)
from abebench.formats.job import DESCRIBE, Job
from abebench.formats.manifest import GPU_CHECK, Manifest
from abebench.formats.names import OWN_IMPL
from abebench.formats.versions import PROTOCOL
from abebench.impls import native
from abebench.impls.build import get_driver
from abebench.impls.sources import sources
from abebench.measuring.launch.process import ask
from abebench.measuring.measurement import require_memory
from abebench.planning.config.experiment import load_experiment
from abebench.planning.config.presets import load_preset
from abebench.schemes import describe_point
from abebench.util.errors import JobError
from abebench.util.files import write_atomically
from abebench.util.host import has_gpu
from abebench.util.paths import CONFIGS, IMPL

ARCHIVE = "gpu-check.tar.gz"


def plan_check(preset: str) -> Manifest:
    experiment = load_experiment(CONFIGS / f"{GPU_CHECK}.yaml", preset)
    return make_manifest(GPU_CHECK, {GPU_CHECK: experiment})


def _write_steps(manifest: Manifest, folder: Path) -> None:
    write_jobs(manifest, folder)
    sizes = {"device-small": "small", "profile": "paper"}
    sizes |= (
        {"device-with-the-papers-sizes": "paper"} if manifest.plans[0].preset != "smoke" else {}
    )
    for name, size in sizes.items():
        job: Job = {"schema": PROTOCOL.version, "task": "check-device", "size": size}
        write_atomically(folder / "jobs" / f"{name}.json", json.dumps(job) + "\n")
    groups = manifest.groups[GPU_CHECK].values()
    firsts = {
        p.scheme: job for g in reversed(groups) for p, job in vector_jobs(g, manifest.seed)[::-1]
    }
    for scheme, job in firsts.items():
        both = (json.dumps(job | {"backend": backend}) + "\n" for backend in ("cuda", None))
        write_atomically(folder / "jobs" / f"same-bytes-{scheme}.jsonl", "".join(both))
    copy_script(TIMING_SCRIPT, folder / "times.sh")
    copy_script(GPU_SCRIPTS / "run.sh", folder / "run.sh")


def _copy_sources(folder: Path) -> None:
    """Copies our sources, and the two libraries of headers that a node is unlikely to have."""
    for file in sources(OWN_IMPL):
        write_atomically(folder / "source" / file.relative_to(IMPL), file.read_bytes())
    with tempfile.TemporaryDirectory() as scratch:
        cache = native.configure(Path(scratch), []).read_text()
    found = dict(re.findall(r"^(\w+):PATH=(.*)$", cache, re.MULTILINE))
    package = Path(found["nlohmann_json_DIR"])
    for source, place in [
        (Path(found["HIGHWAY_INCLUDE_DIR"], "hwy"), "include/hwy"),
        (package.parents[2] / "include/nlohmann", "include/nlohmann"),
        (package, "share/cmake/nlohmann_json"),
    ]:
        shutil.copytree(source, folder / "headers" / place)
    copy_script(GPU_SCRIPTS / "build.sh", folder / "build.sh")


def write_check_bundle(manifest: Manifest, folder: Path) -> None:
    """Writes the sources, and a driver if this machine can build one for x86-64."""
    require_unused(folder)
    _copy_sources(folder)
    _write_steps(manifest, folder)
    try:
        if platform.machine() != "x86_64":
            raise JobError("this machine is no x86-64")
        copy_driver(static_driver("cuda"), folder, "cuda")
    except JobError as error:
        print(
            f"warning: the bundle has no driver, since {error}. The node must build one, "
            "with nvcc, CMake, a C++20 compiler and OpenSSL's headers (libssl-dev)",
            file=sys.stderr,
        )


def device_driver() -> Path:
    """Finds a driver that can use this machine's GPU. Without a GPU, it fails before any build."""
    if not has_gpu():
        raise JobError(
            "no CUDA device: this machine has no NVIDIA GPU, or no driver for one. "
            "`abebench gpu-check --bundle DIR` writes the check for a machine that has"
        )
    driver = get_driver(OWN_IMPL, retry_cuda=True)
    if driver.cuda_failure:
        raise JobError(driver.cuda_failure)
    about = ask(driver.command, DESCRIBE, load_preset("smoke"))
    if "device" not in about:
        raise JobError(f"no usable CUDA device: {about['no_device']}; see `abebench doctor`")
    return Path(driver.command[0])


def check_here(manifest: Manifest, driver: Path, folder: Path) -> Path:
    """Runs the check, and returns its archive, whose summary says whether a step failed."""
    for group in manifest.groups[GPU_CHECK].values():
        for point in group.points:
            try:
                require_memory(point)
            except JobError as error:
                raise JobError(f"{describe_point(point)}: {error}; try --preset quick") from None
    _write_steps(manifest, folder)
    (folder / "abebench-driver").symlink_to(driver)
    subprocess.run(["sh", folder / "run.sh"], stdout=sys.stderr, check=False)
    if not (folder / ARCHIVE).exists():
        raise JobError(f"{folder / 'run.sh'} wrote no results")
    return folder / ARCHIVE
