"""`make test-hpc`: a real image, and a real Slurm. It needs root, on Debian 12."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest
from support import build_wheel

from abebench.impls.build import get_driver
from abebench.util.paths import ROOT, build_dir

LEFT_OUT = {ROOT / "build", *ROOT.glob("results/*")} - {ROOT / "results/reference"}


@pytest.fixture(scope="session")
def work():
    """Open to the user who builds the image."""
    assert os.geteuid() == 0, "these tests need root"
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        Path(folder).chmod(0o755)
        if not shutil.which("apptainer"):
            install = ["micromamba", "create", "-qyp", f"{folder}/tools", "-c", "conda-forge"]
            subprocess.run([*install, "apptainer=1.4.5"], check=True)
            patch.setenv("PATH", f"{os.environ['PATH']}:{folder}/tools/bin")
        yield Path(folder)


@pytest.fixture(scope="session")
def image(work):
    """An ordinary user builds it, from a root tree. It takes the programs that are built here,
    unless ABEBENCH_FRESH_IMAGE is set."""
    if given := os.environ.get("ABEBENCH_HPC_IMAGE"):
        return Path(given).absolute()
    home, apt = work / "builder", Path("/etc/apt")
    home.mkdir()
    mirrors = next(
        filter(Path.exists, [apt / "sources.list.d/debian.sources", apt / "sources.list"])
    )
    options = ["--quiet", "--variant=apt", "--skip=chroot/mount,setup/mknod"]
    subprocess.run(["mmdebstrap", *options, "bookworm", home / "base", mirrors], check=True)
    shutil.rmtree(home / "base/dev")
    shutil.copytree(
        ROOT,
        home / "checkout",
        symlinks=True,
        ignore=lambda folder, names: [
            name for name in names if name[0] == "." or Path(folder, name) in LEFT_OUT
        ],
    )
    settings = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home), "BASE": "base"}
    if not os.environ.get("ABEBENCH_FRESH_IMAGE"):
        settings["WHEEL"] = shutil.copy(build_wheel(ROOT, work), home)
        for impl in ("tfhe-ntt", "mcl", "relic", "blst", "rabe"):
            for file in [Path(get_driver(impl).command[-1]), build_dir() / impl / "driver.json"]:
                copy = home / "builds" / file.relative_to(build_dir())
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)
        settings["BUILDS"] = str(home / "builds")
    trusted = home / "base/usr/local/share/ca-certificates"  # This machine may be behind a proxy.
    trusted.mkdir(parents=True)
    shutil.copy("/etc/ssl/certs/ca-certificates.crt", trusted / "host.crt")
    subprocess.run(["chown", "-R", "nobody:nogroup", home], check=True)
    command = ["checkout/containers/build", "cpu", "abebench.sif", "--mksquashfs-args=-comp lz4"]
    user = {"user": "nobody", "group": "nogroup", "extra_groups": []}
    subprocess.run(command, cwd=home, env=settings, check=True, **user)
    return home / "abebench.sif"


@pytest.fixture(scope="session")
def unpacked(image, work):
    """Without FUSE, every job would unpack the file again."""
    command = ["apptainer", "--quiet", "build", "--sandbox", work / "unpacked", image]
    subprocess.run(["unshare", "--map-root-user", *command], check=True)
    return work / "unpacked"


@pytest.fixture(scope="session")
def cluster(work):
    """The words that put a command on the cluster's login node."""
    namespaces = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
    command = [*namespaces, "sh", Path(__file__).with_name("cluster.sh"), work / "slurm"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as holder:
        try:
            assert holder.stdout.readline() == "ready\n"
            (first,) = psutil.Process(holder.pid).children()
            enter = ["nsenter", f"--target={first.pid}", "--net", "--mount", "--pid"]
            yield [*enter, "env", f"SLURM_CONF={work}/slurm/etc/slurm.conf"]
        finally:
            started = psutil.Process(holder.pid).children(recursive=True)
            holder.kill()
    assert all(p.status() == psutil.STATUS_ZOMBIE for p in psutil.wait_procs(started, 3)[1])
