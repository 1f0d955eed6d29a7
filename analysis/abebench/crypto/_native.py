"""Stands for the compiled module in a checkout, and rebuilds it after an edit."""

import contextlib
import json
import sys
import sysconfig
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from abebench.formats.names import PYTHON_IMPL
from abebench.impls.sources import sources
from abebench.util.files import digest
from abebench.util.paths import build_dir


def _module_file() -> str:
    with contextlib.suppress(OSError):  # An up-to-date build is found without the slow imports.
        last = json.loads((build_dir() / PYTHON_IMPL / "driver.json").read_bytes())
        file: str = last["command"][-1]
        fits = file.endswith(sysconfig.get_config_var("EXT_SUFFIX")) and Path(file).exists()
        if fits and last["sources"].startswith(digest(sources(PYTHON_IMPL))):
            return file
    from abebench.impls.build import get_driver

    driver = get_driver(PYTHON_IMPL)
    if driver.missing:
        raise ImportError(driver.missing)
    return driver.command[-1]


_SPEC = spec_from_file_location(__name__, _module_file())
assert _SPEC and _SPEC.loader
sys.modules[__name__] = module_from_spec(_SPEC)
_SPEC.loader.exec_module(sys.modules[__name__])
