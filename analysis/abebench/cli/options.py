"""The arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

SchemeName = Annotated[str, typer.Argument(metavar="SCHEME", help="See `abebench list`.")]
Assignments = Annotated[
    list[str] | None, typer.Argument(metavar="KEY=VALUE", help="Omitted ones are solved.")
]
Backend = Annotated[
    str | None, typer.Option(metavar="NAME", help="portable, avx2, avx512, neon or cuda.")
]
Seed = Annotated[str | None, typer.Option(metavar="N", help="By default, from the system.")]
Preset = Annotated[str, typer.Option(metavar="NAME", help="smoke, quick or full.")]
Papers = Annotated[list[str] | None, typer.Option(metavar="ID", help="Repeatable.")]
Configs = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="Your own experiment file.")
]
Folder = Annotated[
    Path, typer.Option("--dir", metavar="DIR", help="Where results/ and paper-tables/ are.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
