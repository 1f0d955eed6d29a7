"""Where the project's own files are, in a checkout or an installed package."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = (PACKAGE / "share").is_dir()
ROOT = PACKAGE / "share" if INSTALLED else PACKAGE.parents[1]
CONFIGS = ROOT / "configs"
IMPL = ROOT / "impl"
PUBLISHED = ROOT / "paper-tables" / "published"


def listed_words(path: Path, group: str = "") -> list[str]:
    """Of one of our own lists: all its words, or those on the line `GROUP: ...`."""
    lines = [line.split() for line in path.read_text().splitlines() if not line.startswith("#")]
    if group:
        return next(words[1:] for words in lines if words[:1] == [f"{group}:"])
    return [word for words in lines for word in words]


def in_order(experiments: Iterable[str]) -> list[str]:
    """The project's own as it presents them, and then the others by name."""
    names, order = set(experiments), listed_words(CONFIGS / "order.txt")
    return [name for name in order if name in names] + sorted(names - set(order))


def build_dir() -> Path:
    """An installation is never written to: it builds in the user's cache."""
    if chosen := os.environ.get("ABEBENCH_BUILD_DIR"):
        return Path(chosen).resolve()
    if not INSTALLED:
        return ROOT / "build"
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "abebench" / hashlib.sha256(bytes(ROOT)).hexdigest()[:12]
