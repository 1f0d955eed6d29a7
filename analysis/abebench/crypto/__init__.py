"""The schemes, for use from Python. docs/python.md is the guide.

docs/safety.md says what is claimed for them.
"""

from abebench.crypto._native import DecryptionError, FormatError
from abebench.crypto.factory import scheme
from abebench.crypto.items import Item

__all__ = ["DecryptionError", "FormatError", "Item", "scheme"]
