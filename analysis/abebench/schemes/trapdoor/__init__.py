"""The trapdoor paper (Gür et al.): signatures, IBE and CP-ABE."""

from abebench.compat import old_names

__getattr__ = old_names(__name__)
