"""`abebench check-driver`: holds a user's driver to the protocol."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from abebench.cli.options import parse_assignments
from abebench.measuring.checks.conformance import examine
from abebench.planning.config.presets import load_preset
from abebench.util.errors import InputError


def check_driver(
    command: Annotated[str, typer.Argument(metavar="COMMAND", help="A file, or a quoted command.")],
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SCHEME] [KEY=VALUE]...", help="By default, each that it describes."
        ),
    ] = None,
) -> None:
    """Say what a driver of your own gets wrong."""
    try:
        program = (
            [str(Path(command).absolute())] if Path(command).is_file() else shlex.split(command)
        )
    except ValueError as error:
        raise InputError(f"COMMAND: {error}") from None
    if not program:
        raise InputError("COMMAND is empty")
    words = words or []
    scheme = words.pop(0) if words and "=" not in words[0] else None
    sound = True
    for title, fault in examine(program, scheme, parse_assignments(words), load_preset("smoke")):
        print(f"wrong: {title}: {fault}" if fault else f"ok:    {title}")
        sound &= not fault
    if not sound:
        raise typer.Exit(1)
