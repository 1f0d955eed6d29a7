"""Builds our driver and sets up the peers, each once, in the build folder."""

import os
import shutil
import sys
from pathlib import Path

from pydantic import BaseModel

from abebench.formats.names import OWN_IMPL
from abebench.impls import native
from abebench.impls.registry import RECIPES
from abebench.impls.sources import Recipe, sources
from abebench.util.errors import JobError
from abebench.util.files import digest, write_atomically
from abebench.util.host import is_inside, require_linux
from abebench.util.locks import lock
from abebench.util.paths import build_dir


class Driver(BaseModel):
    """How to launch an implementation, or why there is no way to."""

    command: list[str] = []
    sources: str = ""  # A digest.
    missing: str | None = None
    cuda_failure: str | None = None  # Why it lacks the CUDA back end that was wanted.


def state(impl: str) -> str:
    """What a build depends on."""
    if impl != OWN_IMPL or not native.cuda_options():
        return digest(sources(impl)) + RECIPES[impl].variant
    chosen = [os.environ.get(name, "") for name in ("CUDACXX", "CUDAARCHS")]
    return digest(sources(impl)) + "+cuda" + (f" {' '.join(chosen)} " if any(chosen) else "")


def built(impl: str) -> Driver | None:
    """The driver, if it is there and up to date."""
    stamp = build_dir() / impl / "driver.json"
    if not stamp.exists():
        return None
    driver = Driver.model_validate_json(stamp.read_bytes())
    paths = [Path(word) for word in driver.command if word.startswith("/")]
    present = all(path.exists() for path in paths)
    # A build with CUDA does all that one without it does.
    return driver if present and driver.sources.startswith(state(impl)) else None


def _build_whole(recipe: Recipe, folder: Path, tool: str) -> list[str]:
    """Starts afresh after a killed build, whose half-written files would look up to date."""
    marker = folder / "unfinished"
    if marker.exists():
        for leftover in filter(Path.is_dir, folder.iterdir()):
            shutil.rmtree(leftover, ignore_errors=True)
    (folder / "driver.json").unlink(missing_ok=True)
    marker.touch()
    try:
        command = recipe.build(folder, tool)
    except JobError:
        marker.unlink()
        raise
    marker.unlink()
    return command


def get_driver(impl: str, retry_cuda: bool = False) -> Driver:
    """Builds if need be. Raises JobError for our own driver; a peer comes back as missing."""
    require_linux()
    folder, recipe = build_dir() / impl, RECIPES[impl]
    if is_inside():
        return built(impl) or Driver(missing=f"{impl} is not in this image")
    if (driver := built(impl)) and not (retry_cuda and driver.cuda_failure):
        return driver  # Without the lock, so the build folder may be read-only.
    with lock(folder / "lock"):
        if not driver and (driver := built(impl)):
            return driver
        try:
            tool = recipe.find_tool()
            if tool is None:
                raise JobError(f"it needs {recipe.needs}")
            print(f"building {impl} in {folder} (a few minutes)", file=sys.stderr, flush=True)
            current = state(impl)
            command = _build_whole(recipe, folder, tool)
            driver = Driver(
                command=command, sources=current, cuda_failure=native.cuda_failure(folder)
            )
        except JobError as error:
            message = f"{impl} could not be built: {error}"
            if impl == OWN_IMPL:
                raise JobError(message) from None
            return Driver(missing=message)
        write_atomically(folder / "driver.json", driver.model_dump_json())
        return driver


def build_target(name: str) -> Path:
    """One of our programs that the usual build leaves out."""
    get_driver(OWN_IMPL)
    folder = build_dir() / OWN_IMPL
    with lock(folder / "lock"):
        return native.make(folder, name)
