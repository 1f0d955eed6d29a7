"""Our schemes on pairings as classes in Python, which is also what runs a user's own class."""

import shutil
import sys
import sysconfig
from pathlib import Path

from abebench.formats.names import OWN_IMPL, PYTHON_IMPL
from abebench.impls import extension, native
from abebench.impls.implementation import Implementation
from abebench.impls.sources import PYTHON_START_S, Recipe, mirror
from abebench.schemes import BASELINES
from abebench.util.paths import build_dir


def _find_headers() -> str | None:
    has_headers = Path(sysconfig.get_path("include"), "Python.h").exists()
    return shutil.which("cmake") if has_headers else None


def _build(folder: Path, _: str) -> list[str]:
    """The command names the module last, which tells whether the build is still there."""
    import nanobind

    from abebench.impls.build import get_driver

    tree = build_dir() / OWN_IMPL / "cmake"
    if (tree / "abebench-driver").exists() and not (tree / "abebench.cmake").exists():
        (tree.parent / "driver.json").unlink(missing_ok=True)  # Only its programs were kept.
    get_driver(OWN_IMPL)
    options = [
        f"-DABEBENCH_TREE={tree}",
        f"-DPython_EXECUTABLE={sys.executable}",
        f"-Dnanobind_DIR={nanobind.cmake_dir()}",
    ]
    native.configure(folder, mirror(folder) / "python", options + native.conda_options())
    native.make(folder, "_native")
    launch = 'exec "$ABEBENCH_PYTHON" -P -m abebench.crypto.driver'
    return ["sh", "-c", launch, str(extension.module_in(folder))]


PEER = Implementation(
    name=PYTHON_IMPL,
    title="the same schemes, written in Python with abebench.crypto.pairing",
    kind="python",
    schemes=(*BASELINES, "pairing"),
    recipe=Recipe(
        _find_headers,
        "CMake, and Python's headers (on Debian, python3-dev)",
        _build,
        variant=extension.variant(),
    ),
    launch_s=PYTHON_START_S,
    pinned=False,
)
