"""A run's cells as a table for pandas."""

from pathlib import Path

import pandas as pd

from abebench.reporting.results.experiment import load_run
from abebench.reporting.tables.writing import apart_from, cell_parameters


def load_frame(run: str | Path, folder: str | Path) -> pd.DataFrame:
    cells = [
        ({"experiment": results.plan.id, "table": table.plan.name}, cell)
        for results in load_run(run, Path(folder))
        for table in results.tables
        for cell in table.shown_cells()
    ]
    figures = pd.DataFrame(
        {
            "column": cell.column.name,
            "metric": cell.plan.quantity and cell.plan.quantity.metric,
            "unit": cell.column.unit,
            "published": cell.plan.published,
            **{key: getattr(cell.estimate, key, float("nan")) for key in ("value", "low", "high")},
            "status": cell.status,
            "cpu": cell.cpu,
            "note": "; ".join(cell.notes),
            "gpu": cell.gpu,
            "security_notion": cell.notion or None,
        }
        for _, cell in cells
    )
    fields = {"experiment", "table", *figures.columns}
    parameters = pd.DataFrame(
        [place | apart_from(fields, cell_parameters(cell)) for place, cell in cells]
    )
    return pd.concat(
        [parameters, figures.astype({"value": float, "low": float, "high": float})], axis=1
    )
