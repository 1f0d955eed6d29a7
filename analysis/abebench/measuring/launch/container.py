"""What Apptainer needs to run a step in one of our images."""

import csv
import hashlib
import io
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from abebench.util.host import has_gpu
from abebench.util.progress import FORECAST

_HOME = Path("opt/abebench")  # Within an image.
PYTHON = Path("/", _HOME, "venv/bin/python")
_PASSED_ON = ("SLURM_", "CUDA_VISIBLE_DEVICES", "NVIDIA_VISIBLE_DEVICES", "TMPDIR", FORECAST)


def find_apptainer() -> str | None:
    return shutil.which("apptainer") or shutil.which("singularity")


def image_digest(image: Path) -> str | None:
    """Hashes an image's file. A folder has only the digest from when it was built."""
    try:
        if image.is_dir():
            return "contents:" + (image / _HOME / "digest").read_text().strip()
        with image.open("rb") as file:
            return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def variables(image: Path, scripts: Iterable[Path]) -> dict[str, str]:
    """Gives this node's options for Apptainer, as variables. The image also sees the scripts."""
    prefix = "APPTAINER" if shutil.which("apptainer") else "SINGULARITY"
    folders = {file.parent for file in scripts if file.parts[1] not in ("usr", "bin")}
    folders.update(map(Path, filter(None, [os.environ.get("TMPDIR")])))
    mounts = io.StringIO()
    for folder in sorted(folders - {Path.cwd()}):
        csv.writer(mounts, lineterminator="\n").writerow(
            ["type=bind", f"src={folder}", f"dst={folder}"]
        )
    wanted = {
        "NO_EVAL": True,
        "NV": has_gpu(),
        "USERNS": os.geteuid() == 0,  # Root within another container cannot mount without it.
        "UNSQUASH": image.is_file() and not os.access("/dev/fuse", os.W_OK),
    }
    found = {f"{prefix}_{option}": "1" for option, is_wanted in wanted.items() if is_wanted}
    if mounts.getvalue():
        found[f"{prefix}_MOUNT"] = mounts.getvalue()
    passed = {key: value for key, value in os.environ.items() if key.startswith(_PASSED_ON)}
    # Snakemake makes the working folder the image's HOME, which caches should not litter.
    passed |= dict.fromkeys(("XDG_CACHE_HOME", "MPLCONFIGDIR"), f"{Path.cwd()}/.snakemake/cache")
    return found | {f"{prefix}ENV_{key}": value for key, value in passed.items()}
