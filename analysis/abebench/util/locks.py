"""Locks that the system releases when their process dies."""

import errno
import fcntl
import os
from pathlib import Path
from typing import IO

# What Lustre answers without its `flock` mount option, and NFS without its lock service.
_UNSUPPORTED = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


def lock(path: Path, wait: bool = True) -> IO[str]:
    """Locks a file until it is closed. Without `wait`, raises BlockingIOError if it is taken.

    A file system without locks gives none. A colleague's lock file is only read.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    foreign = path.exists() and not os.access(path, os.W_OK)
    file = path.open("r" if foreign else "a")
    kind = fcntl.LOCK_SH if foreign else fcntl.LOCK_EX
    try:
        fcntl.lockf(file, kind if wait else kind | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            file.close()
            raise
    return file
