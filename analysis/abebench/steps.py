"""`python -m abebench.steps RUN STEP LOG ARGS...`, which every release's images answer."""

import sys

from abebench.compat import old_names
from abebench.workflow.steps import main

__getattr__ = old_names(__name__)

if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
