"""What a driver answers, and the record that its launches come to."""

from typing import Any

Params = dict[str, Any]
Record = dict[str, Any]
