"""Who feeds whom."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict, Unpack

from . import _core
from ._common import Path, Progress, Table, axes, configure, literal

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class ConnectivityOptions(TypedDict, total=False):
    """As on the command line, and with its defaults."""

    dates: Sequence[str]
    measures: Sequence[str]
    horizons: Sequence[float]
    breakthrough_cut: float
    tracer_steps: int
    bound: float
    tol: float
    report: bool
    cell_files: bool
    keep_cells: bool


class Connectivity:
    """The links between wells.

    Attributes:
        tables: each CSV file of the command, by its name without the ending.
        cells: with `keep_cells`, each date's times of flight for each active cell.
        notes: how the case was treated.
    """

    def __init__(self, result: _core.Connectivity) -> None:
        self.tables = {name: Table(columns) for name, columns in result.tables().items()}
        self.cells = result.cells()
        self.notes = result.notes()
        self._text = "\n".join(result.findings())

    def __repr__(self) -> str:
        return self._text

    def to_pandas(self, table: str = "connectivity") -> pd.DataFrame:
        return self.tables[table].to_pandas()

    def matrix(
        self, measure: str = "steady", *, date: str | None = None, horizon: float | None = None
    ) -> pd.DataFrame:
        """Injectors by producers; by default at the last date and the longest horizon."""
        rows = self.to_pandas()
        rows = rows[rows["measure"] == measure]
        rows = rows[rows["date"] == (date or rows["date"].max())]
        if measure == "tracer":
            rows = rows[rows["horizon_pvi"] == (horizon or rows["horizon_pvi"].max())]
        if rows.empty:
            raise KeyError(f"there is no {measure} matrix at that date and horizon")
        return rows.pivot(index="injector", columns="producer", values="value")

    def plot(
        self,
        measure: str = "steady",
        *,
        date: str | None = None,
        horizon: float | None = None,
        ax: Axes | None = None,
    ) -> Axes:
        """Draws that matrix."""
        matrix = self.matrix(measure, date=date, horizon=horizon)
        ax = axes(ax)
        ax.figure.colorbar(ax.imshow(matrix, vmin=0), label=measure)
        ax.set_xticks(range(matrix.shape[1]), [literal(name) for name in matrix.columns])
        ax.set_yticks(range(matrix.shape[0]), [literal(name) for name in matrix.index])
        return ax


def connectivity(
    case: Path,
    output: Path | None = None,
    *,
    threads: int = 0,
    progress: Progress = None,
    **options: Unpack[ConnectivityOptions],
) -> Connectivity:
    """Analyses a deck, a generated case's file, or the EGRID file of a finished run."""
    settings = configure(_core.ConnectivityOptions(), {**options, "output": output})
    return Connectivity(_core.connectivity(case, settings, threads, progress))
