"""OpenFHE as the user has installed it. We neither download nor build the library."""

import contextlib
import functools
import math
import shutil
import tempfile
from pathlib import Path

from abebench.formats.record import Params
from abebench.impls.implementation import Implementation
from abebench.impls.peers import openfhe
from abebench.impls.sources import PEERS, Recipe, run
from abebench.schemes.base import Resolved
from abebench.schemes.pre.solver import is_hra
from abebench.util.errors import InputError, JobError

_NAME = "openfhe-native"
_MAX_BITS = 60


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
    run(folder, [cmake, "-S", PEERS / _NAME, "-B", tree])
    run(folder, [cmake, "--build", tree, "--parallel", "2"])
    return ["env", *openfhe.SETTINGS, str(tree / f"abebench-{_NAME}")]


def _solve(given: Params) -> Resolved:
    """Solves as for the wheel. This driver widens each digit by a bit, if a prime has room."""
    if is_hra(given):
        raise InputError("this driver has no notion=hra; use impl=openfhe", "notion")
    resolved = openfhe.solve_for_openfhe(given)
    k, r = resolved.params["k"], resolved.params["r"]
    wider = math.ceil(k / r) * (r + 1)
    resolved.runs_with["q"] = 2 ** (wider if wider <= _MAX_BITS else k)
    return resolved


PEER = Implementation(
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
    solvers={"bv-pre": _solve},
    references=openfhe.PEER.references,
    installed_by_user=True,
    pinned=False,
)
