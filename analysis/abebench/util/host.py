"""What kind of machine this is."""

import os
import platform
from pathlib import Path

from abebench.util.errors import JobError


def require_linux() -> None:
    if (system := platform.system()) != "Linux":
        raise JobError(
            f"building and measuring need Linux, and this is {system}. "
            "Use a Linux virtual machine or container; `report` and `compare` work here"
        )


def has_gpu() -> bool:
    """Tells whether the machine has an NVIDIA device. The second path is WSL's."""
    return any(Path(device).exists() for device in ("/dev/nvidiactl", "/dev/dxg"))


def is_inside() -> bool:
    """Tells whether this process runs in one of our container images."""
    return "ABEBENCH_IMAGE" in os.environ
