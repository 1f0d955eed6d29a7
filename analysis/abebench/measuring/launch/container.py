"""Runs a step inside an Apptainer image."""

import csv
import hashlib
import io
import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NoReturn

from pydantic import BaseModel

from abebench.util.errors import InputError, JobError
from abebench.util.host import has_gpu

_HOME = Path("opt/abebench")  # Within an image.
AGAIN = "ABEBENCH_AGAIN"  # Tells the measuring jobs to reuse no record.
EVENTS = "ABEBENCH_EVENTS"  # The file through which the steps report their progress.
_PASSED_ON = ("SLURM_", "CUDA_VISIBLE_DEVICES", "NVIDIA_VISIBLE_DEVICES", "TMPDIR", AGAIN, EVENTS)


def find_apptainer() -> str | None:
    return shutil.which("apptainer") or shutil.which("singularity")


def image_digest(image: Path) -> str | None:
    """Of an image's file. A folder has only the digest of its contents, from when it was built."""
    try:
        if image.is_dir():
            return "contents:" + (image / _HOME / "digest").read_text().strip()
        with image.open("rb") as file:
            return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _mount(folder: Path) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(["type=bind", f"src={folder}", f"dst={folder}"])
    return f"--mount={line.getvalue()}"


class Container(BaseModel):
    image: str
    digest: str
    arguments: list[str]

    @classmethod
    def of(cls, image: Path, arguments: Sequence[str]) -> "Container":
        """Needs no Apptainer, which a login node may lack."""
        digest = image_digest(image)
        if digest is None:
            raise InputError(f"{image} is no image that can be read; `make image` builds one")
        return cls(image=str(image.absolute()), digest=digest, arguments=list(arguments))

    def _options(self, folders: Iterable[Path]) -> list[str]:
        options = ["--cleanenv", f"--pwd={Path.cwd()}", *map(_mount, sorted(folders))]
        if has_gpu():
            options.append("--nv")
        if os.geteuid() == 0:  # Root within another container cannot mount without it.
            options.append("--userns")
        return options + self.arguments

    def _variables(self, program: str) -> dict[str, str]:
        """Two options go as variables, which a SingularityCE that lacks them ignores."""
        prefix = "APPTAINER" if Path(program).resolve().name == "apptainer" else "SINGULARITY"
        passed = {key: value for key, value in os.environ.items() if key.startswith(_PASSED_ON)}
        passed |= {"ABEBENCH_CONTAINER": self.image, "ABEBENCH_CONTAINER_DIGEST": self.digest}
        variables = {f"{prefix}ENV_{key}": value for key, value in passed.items()}
        if Path(self.image).is_file() and not os.access("/dev/fuse", os.W_OK):
            variables[f"{prefix}_UNSQUASH"] = "1"
        return variables | {f"{prefix}_NO_EVAL": "1"}

    def enter(self, arguments: Sequence[str], scripts: Iterable[Path]) -> NoReturn:
        """Becomes the image's own `abebench.steps`. It also sees the folders of the scripts."""
        apptainer = find_apptainer()
        if apptainer is None:
            raise JobError(f"Apptainer is not on the PATH of {os.uname().nodename}")
        folders = {
            Path.cwd(),
            *(file.parent for file in scripts if file.parts[1] not in ("usr", "bin")),
        }
        folders.update(map(Path, filter(None, [os.environ.get("TMPDIR")])))
        python = Path("/", _HOME, "venv/bin/python")
        command = [apptainer, "exec", *self._options(folders), self.image, str(python)]
        environment = os.environ | self._variables(apptainer)
        os.execve(apptainer, [*command, "-I", "-m", "abebench.steps", *arguments], environment)
