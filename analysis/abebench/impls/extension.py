"""Where the native module of abebench.crypto is. It imports little: every use waits for it."""

import sys
import sysconfig
from pathlib import Path

from abebench.formats.names import PYTHON_IMPL
from abebench.impls.sources import current_stamp
from abebench.util.errors import JobError


def variant() -> str:
    """A module loads only into the kind of Python that it was built for."""
    return f" {sys.implementation.cache_tag}{sys.abiflags}"


def module_in(folder: Path) -> Path:
    return folder / "cmake" / f"_native{sysconfig.get_config_var('EXT_SUFFIX')}"


def module_file() -> Path:
    """Builds it if need be. Raises ImportError with the cause."""
    if not (stamp := current_stamp(PYTHON_IMPL, variant())):
        from abebench.impls.build import get_driver

        try:
            driver = get_driver(PYTHON_IMPL)
        except JobError as error:
            raise ImportError(str(error)) from None
        if driver.missing:
            raise ImportError(driver.missing)
        stamp = driver.command
    return Path(stamp[-1])
