"""A benchmarking and reproducibility harness for advanced public-key encryption."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from abebench.compat import OldModules

if TYPE_CHECKING:
    import pandas

__version__ = "0.1.0"

sys.meta_path.append(OldModules())


def load(run: str | Path, folder: str | Path = ".") -> "pandas.DataFrame":
    """A row for each cell of a run, which is named as under folder/results, or by its path."""
    from abebench.reporting.frame import load_frame  # Slow to import.

    return load_frame(run, folder)
