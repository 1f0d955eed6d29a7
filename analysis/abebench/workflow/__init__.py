"""Plans, the steps behind the Snakefile's rules, and clusters."""

from abebench.compat import old_names

__getattr__ = old_names(__name__)
