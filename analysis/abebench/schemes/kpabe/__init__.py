"""The KP-ABE paper (Dai et al.)."""

from abebench.compat import old_names

__getattr__ = old_names(__name__)
