"""The pairing library of the NEON paper, and the CP-ABE schemes on it."""

from abebench.compat import old_names

__getattr__ = old_names(__name__)
