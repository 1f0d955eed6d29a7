"""Builds our driver and sets up the peers, each once, in the build folder."""

import os
import sys
from pathlib import Path

from pydantic import BaseModel

from abebench.formats.names import OWN_IMPL, PYTHON_IMPL
from abebench.impls import native
from abebench.impls.registry import RECIPES
from abebench.impls.sources import building, can_resume, sources
from abebench.util.errors import JobError
from abebench.util.files import digest, write_atomically
from abebench.util.host import is_inside, require_linux
from abebench.util.locks import lock
from abebench.util.paths import INSTALLED, build_dir


class Driver(BaseModel):
    """How to launch an implementation, or why there is no way to."""

    command: list[str] = []
    sources: str = ""  # A digest.
    missing: str | None = None
    cuda_failure: str | None = None  # Why it lacks the CUDA back end that was wanted.


def state(impl: str) -> str:
    """Identifies all that a build depends on."""
    if impl != OWN_IMPL or not (native.cuda_options() or native.WHEEL_HAS_CUDA):
        return digest(sources(impl)) + RECIPES[impl].variant
    chosen = [os.environ.get(name, "") for name in ("CUDACXX", "CUDAARCHS")]
    return digest(sources(impl)) + "+cuda" + (f" {' '.join(chosen)} " if any(chosen) else "")


def _built_here(impl: str) -> Driver | None:
    description = build_dir() / impl / "driver.json"
    try:
        driver = Driver.model_validate_json(description.read_bytes())
    except FileNotFoundError:
        return None
    present = all(Path(word).exists() for word in driver.command if word.startswith("/"))
    # A build with CUDA does all that one without it does.
    return driver if present and driver.sources.startswith(state(impl)) else None


def _from_wheel(impl: str) -> Driver | None:
    shipped = RECIPES[impl].shipped
    return Driver(command=shipped(), sources=state(impl)) if INSTALLED and shipped else None


def built(impl: str) -> Driver | None:
    """Finds the driver, if it is there and up to date."""
    if impl == OWN_IMPL and native.cuda_options() and not native.WHEEL_HAS_CUDA:
        return _built_here(impl)
    return _from_wheel(impl) or _built_here(impl)


def _tracked(impl: str) -> list[Path]:
    """Lists the sources of all that is in a build's folder. Ours also holds the Python module."""
    return sources(PYTHON_IMPL if impl == OWN_IMPL else impl)


def _build(impl: str) -> Driver:
    """Builds until the sources have stood still for a whole build. The caller has the lock."""
    folder, recipe = build_dir() / impl, RECIPES[impl]
    tool = recipe.find_tool()
    if tool is None:
        raise JobError(f"it needs {recipe.needs}")
    print(f"building {impl} in {folder} (a few minutes)", file=sys.stderr, flush=True)
    (folder / "driver.json").unlink(missing_ok=True)
    current = state(impl)
    with building(folder, _tracked(impl)):
        command = recipe.build(folder, tool)
    if state(impl) != current or not can_resume(folder, _tracked(impl)):
        return _build(impl)
    driver = Driver(command=command, sources=current, cuda_failure=native.cuda_failure(folder))
    write_atomically(folder / "driver.json", driver.model_dump_json())
    return driver


def get_driver(impl: str, retry_cuda: bool = False) -> Driver:
    """Builds if need be. Raises JobError for our own driver; a peer comes back as missing."""
    require_linux()
    if is_inside():
        return built(impl) or Driver(missing=f"{impl} is not in this image")
    if (driver := built(impl)) and not (retry_cuda and driver.cuda_failure):
        return driver  # Without the lock, so the build folder may be read-only.
    with lock(build_dir() / impl / "lock"):
        if not driver and (driver := built(impl)):
            return driver
        try:
            return _build(impl)
        except JobError as error:
            if driver := _from_wheel(impl):
                failure = f"the CUDA back end could not be built: {error}"
                return driver.model_copy(update={"cuda_failure": failure})
            message = f"{impl} could not be built: {error}"
            if impl == OWN_IMPL:
                raise JobError(message) from None
            return Driver(missing=message)


def build_target(name: str, *options: str) -> Path:
    """Builds a target that our usual build leaves out, from the same objects as the driver."""
    folder = build_dir() / OWN_IMPL
    with lock(folder / "lock"):
        if not (_built_here(OWN_IMPL) and can_resume(folder, _tracked(OWN_IMPL))):
            _build(OWN_IMPL)
        with building(folder, _tracked(OWN_IMPL)):
            return native.make(folder, name, *options)
