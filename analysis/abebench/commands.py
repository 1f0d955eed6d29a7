"""The entry points of the cpabe commands. Each becomes its native program, built on first use.

This module imports little, because its start-up adds to every call.
"""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from abebench.impls.sources import current_stamp
from abebench.util.errors import JobError


def _program(name: str) -> Path:
    command = current_stamp("abebench")
    if command and (program := Path(command[0]).with_name(name)).exists():
        return program
    from abebench.impls.build import get_driver

    return Path(get_driver("abebench").command[0]).with_name(name)


def _become(name: str) -> NoReturn:
    try:
        program = _program(name)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it.
        os.execv(program, [name, *sys.argv[1:]])
    except (JobError, OSError) as error:
        sys.exit(f"{name}: {error}")


def setup() -> NoReturn:
    _become("cpabe-setup")


def keygen() -> NoReturn:
    _become("cpabe-keygen")


def enc() -> NoReturn:
    _become("cpabe-enc")


def dec() -> NoReturn:
    _become("cpabe-dec")


def show() -> NoReturn:
    _become("cpabe-show")
