"""OpenFHE as the user has installed it. We neither download nor build the library."""

import contextlib
import functools
import shutil
import tempfile
from pathlib import Path

from abebench.building.peer import Peer
from abebench.building.peers import openfhe
from abebench.building.sources import PEERS, Recipe, mirror, run
from abebench.errors import JobError

_NAME = "openfhe-native"


@functools.cache
def _cmake_that_finds_it() -> str | None:
    if cmake := shutil.which("cmake"):
        with tempfile.TemporaryDirectory() as folder, contextlib.suppress(JobError):
            run(Path(folder), [cmake, "-S", PEERS / _NAME, "-B", folder])
            return cmake
    return None


def _build(folder: Path, cmake: str) -> list[str]:
    tree = folder / "cmake"
    (tree / "CMakeCache.txt").unlink(missing_ok=True)  # It remembers the last installation.
    run(folder, [cmake, "-S", mirror(folder) / "peers" / _NAME, "-B", tree])
    run(folder, [cmake, "--build", tree, "--parallel", "2"])
    return ["env", *openfhe.SETTINGS, str(tree / f"abebench-{_NAME}")]


PEER = Peer(
    name=_NAME,
    title="OpenFHE, as it is installed here",
    schemes=("bv-pre", "gpv"),
    recipe=Recipe(
        _cmake_that_finds_it,
        "an installed OpenFHE that CMake finds; load its module, or set CMAKE_PREFIX_PATH",
        _build,
    ),
    secret="ternary",
    launch_s=0.2,
    solvers={"bv-pre": openfhe.solve_for_openfhe},
    references=openfhe.PEER.references,
    installed_by_user=True,
    pinned=False,
)
