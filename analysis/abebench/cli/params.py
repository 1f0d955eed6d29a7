"""`abebench params`: solves for a scheme's parameters."""

import json

from abebench.cli.options import AsJson, Assignments, SchemeName, point_of
from abebench.cli.terminal import print_rows
from abebench.schemes import get_scheme


def params(scheme: SchemeName, assignments: Assignments = None, as_json: AsJson = False) -> None:
    """Solve for the omitted parameters, and print them all."""
    point = point_of(scheme, assignments)
    formulas = get_scheme(scheme).figures.formulas
    derived = {name: formula.compute(point.params) for name, formula in formulas.items()}
    derived = {name: value for name, value in derived.items() if value != float("inf")}
    rated = get_scheme(scheme).security
    notion = rated and rated.notion_of(point.params)
    shown = point.params | ({"notion": notion} if notion else {})
    if as_json:
        remarks = {"formulas": derived, "warnings": point.warnings, "notes": point.notes}
        print(json.dumps({"scheme": scheme, **shown, **remarks}))
        return
    rows = []
    for name, value in derived.items():
        unit, meaning = formulas[name].unit, formulas[name].meaning
        rows.append((name, f"{round(value, 5):.12g} {unit or (meaning and f'({meaning})')}"))
    print_rows([*shown.items(), *rows, *(("note", note) for note in point.notes)])
