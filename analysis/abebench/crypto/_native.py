"""Stands for the compiled module, which is in the build folder and is made there on first use."""

import sys
from importlib.util import module_from_spec, spec_from_file_location

from abebench.impls.extension import module_file

_SPEC = spec_from_file_location(__name__, module_file())
assert _SPEC and _SPEC.loader
sys.modules[__name__] = module_from_spec(_SPEC)
_SPEC.loader.exec_module(sys.modules[__name__])
