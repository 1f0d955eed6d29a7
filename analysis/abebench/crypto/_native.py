"""Stands for the compiled module in a checkout, and rebuilds it after an edit."""

import sys
from importlib.util import module_from_spec, spec_from_file_location

from abebench.formats.names import PYTHON_IMPL
from abebench.impls.build import get_driver

_DRIVER = get_driver(PYTHON_IMPL)
if _DRIVER.missing:
    raise ImportError(_DRIVER.missing)
_SPEC = spec_from_file_location(__name__, _DRIVER.command[-1])
assert _SPEC and _SPEC.loader
sys.modules[__name__] = module_from_spec(_SPEC)
_SPEC.loader.exec_module(sys.modules[__name__])
