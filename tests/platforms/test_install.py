"""The package as a user installs it: outside the checkout, and used from any folder."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
from support import needs, write

from abebench.util.paths import ROOT, build_dir

pytestmark = pytest.mark.full

PIP = [sys.executable, "-m", "pip", "--quiet"]


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it would be committed."""
    folder = tmp_path_factory.mktemp("repository")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    script = "git init -q && git add . && git -c user.name=test -c user.email= commit -qm test"
    subprocess.run(script, shell=True, cwd=folder, check=True)
    return folder


@needs("git")
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_works_in_any_folder(driver, repository, tmp_path, source):
    """To save minutes, it borrows our dependencies, and our build of the same sources."""
    home, folder = tmp_path / "an environment", tmp_path / "a folder"
    venv.create(home, symlinks=True)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    alone = ["--no-deps", "--no-build-isolation"]
    package = f"git+{repository.as_uri()}"
    if source == "wheel":
        subprocess.run([*PIP, "wheel", *alone, "--wheel-dir", tmp_path, repository], check=True)
        (package,) = tmp_path.glob("*.whl")
    subprocess.run(
        [*PIP, "--python", home / "bin/python", "install", "--ignore-installed", *alone, package],
        check=True,
    )

    before = snapshot(home)
    script = """
        python -c 'from abebench.util.paths import INSTALLED; assert INSTALLED'
        abebench run --preset smoke -- --dry-run
        abebench run --preset smoke --config mine.yaml
        abebench compare reference reference
        abebench audit fabesa.py:Fabesa
        python -c 'from abebench.crypto import scheme; scheme("fabeo").setup()'
        cpabe-setup && cpabe-keygen pub_key master_key a && echo text > 'a file'
        cpabe-enc pub_key 'a file' a && cpabe-dec -o opened pub_key priv_key 'a file.cpabe'
    """
    folder.mkdir()
    shutil.copy(ROOT / "examples/fabesa.py", folder)
    assert (packages / "abebench/crypto/_native.pyi").exists()
    write(folder / "mine.yaml", "tables: [{name: t, sweep: {scheme: gpv, n: [64, 128]}}]")
    settings = {
        "PATH": f"{home / 'bin'}:{os.environ['PATH']}",
        "ABEBENCH_BUILD_DIR": str(build_dir()),
    }
    subprocess.run(["sh", "-ec", script], cwd=folder, env=os.environ | settings, check=True)
    assert (folder / "opened").read_text() == "text\n"
    assert (folder / "results/smoke/report/index.html").exists() and snapshot(home) == before
