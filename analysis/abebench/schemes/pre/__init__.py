"""The re-encryption paper (Polyakov et al.): its two schemes, and the transform under them."""

from abebench.compat import old_names

__getattr__ = old_names(__name__)
