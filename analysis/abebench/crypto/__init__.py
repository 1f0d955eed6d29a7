"""The schemes, for use from Python. docs/python.md is the guide.

The first use compiles the native module. None of this code is hardened against side channels.
"""

from abebench.crypto.items import DecryptionError, FormatError, Item
from abebench.crypto.opening import scheme

__all__ = ["DecryptionError", "FormatError", "Item", "scheme"]
