"""Estimates of the cost of attacks, and the levels that follow from them."""

from abebench.compat import old_names

__getattr__ = old_names(__name__)
