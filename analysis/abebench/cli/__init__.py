"""The abebench command. Exit status: 0 success, 1 a failed check or job, 2 bad input."""

import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from abebench import __version__
from abebench.cli import (
    audit,
    build,
    bundle,
    check_driver,
    compare,
    doctor,
    gpu_check,
    import_,
    list_,
    measure,
    params,
    report,
    run,
    security,
    vectors,
)
from abebench.util.errors import InputError, JobError
from abebench.util.host import require_linux

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None)
app.pretty_exceptions_enable = False

_COMMANDS: dict[str, Callable[..., None]] = {
    "run": run.run,
    "report": report.report,
    "compare": compare.compare,
    "measure": measure.measure,
    "audit": audit.audit,
    "vectors": vectors.vectors,
    "params": params.params,
    "security": security.security,
    "check-driver": check_driver.check_driver,
    "list": list_.list_all,
    "doctor": doctor.doctor,
    "build": build.build,
    "bundle": bundle.bundle,
    "import": import_.import_bundle,
    "gpu-check": gpu_check.gpu_check,
}
for name, command in _COMMANDS.items():
    app.command(name)(command)
_READING = ("report", "compare", "params", "security", "list")  # These work on any system.


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"abebench {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_print_version)] = False,
) -> None:
    """Check, measure and reproduce advanced public-key encryption schemes."""
    if context.invoked_subcommand not in _READING:
        require_linux()


def _flush_output() -> None:
    """Raises OSError if what was printed cannot be written. At its exit, Python may not tell."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        sys.stdout = None  # Or Python would try again at its exit, and fail with status 120.
        raise


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # An ASCII terminal has no µ.
        sys.stdout.reconfigure(errors="replace")
    try:
        try:
            app(prog_name="abebench")
        finally:
            _flush_output()
    except BrokenPipeError:  # The reader has had enough, as `head` does.
        sys.exit(1)
    except (InputError, JobError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
