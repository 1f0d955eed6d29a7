"""`python -m abebench.steps RUN STEP LOG ARGS...`, which every release's images answer."""

import sys

from abebench.workflow.steps import main

if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
