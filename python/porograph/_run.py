"""Forecasts."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._common import Floats, Model, Path, Progress, Table, axes, configure, literal

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_STEP_COLUMNS = (
    "time_days",
    "proposal",
    "iterations",
    "relative_bound",
    "continuity_defect",
    "water_balance",
    "oil_balance",
)


class RunOptions(TypedDict, total=False):
    """As on the command line, and with its defaults."""

    tol: float
    step_scale: float
    strict: bool
    preconditioner: str
    model: Path
    report: bool


class Summary(Table):
    """Summary vectors such as "FOPT" and "WOPR:P1", over the report dates, in the deck's units."""

    def __init__(self, dates: list[str], vectors: list[tuple[str, str, Floats]]) -> None:
        super().__init__({key: values for key, _, values in vectors})
        self.dates = np.array(dates, dtype="datetime64[s]")
        self.units = {key: unit for key, unit, _ in vectors}

    def to_pandas(self) -> pd.DataFrame:
        """A column for each vector, indexed by date."""
        return super().to_pandas().set_axis(self.dates).rename_axis("date")

    def plot(self, *keys: str, ax: Axes | None = None) -> Axes:
        """Draws vectors against the date; by default the field's oil and water rates."""
        keys = keys or ("FOPR", "FWPR")
        ax = axes(ax)
        for key in keys:
            ax.plot(self.dates, self[key], label=literal(key))
        ax.set_ylabel(", ".join(dict.fromkeys(self.units[key] for key in keys)))
        ax.legend()
        return ax


class Run(_core.Forecast):
    """A forecast to step through. Iterating over it runs from one report date to the next.

    `proposal` is a name, as on the command line, or a callable that takes a Sample and returns a
    pressure, or a dict of "pressure" and "flux". Files are written only if there is an `output`
    folder, and only when the last date is reached.

    `arrays` replace the deck's final cell arrays, with a value for each active cell in its units.
    `includes` replace the files of those names by other files, or by text in an io.StringIO.
    `state` is a file from `save` to go on from; options that are not given are then the saved ones.
    """

    _summary: tuple[tuple[int, int], Summary] | None = None

    def __init__(
        self,
        case: Path | _core.Reservoir,
        output: Path | None = None,
        *,
        arrays: Mapping[str, ArrayLike] | None = None,
        includes: Mapping[str, Path | io.StringIO] | None = None,
        state: Path | None = None,
        proposal: str | Model | None = None,
        threads: int = 0,
        progress: Progress = None,
        **options: Unpack[RunOptions],
    ) -> None:
        name, model = (None, proposal) if callable(proposal) else (proposal, None)
        settings = _core.RunOptions() if state is None else _core.read_state(state)
        configure(settings, {**options, "output": output, "proposal": name})
        given = (includes or {}).items()
        changes = _core.deck_options(
            dict(arrays or {}),
            {key: file for key, file in given if not isinstance(file, io.StringIO)},
            {key: file.getvalue() for key, file in given if isinstance(file, io.StringIO)},
        )
        super().__init__(case, settings, changes, model, threads, progress)

    def fork(self) -> Self:
        """A run with this one's past, which goes its own way from here. It writes no files."""
        twin = type(self).__new__(type(self))
        _core.Forecast.__init__(twin, self)
        return twin

    def __copy__(self) -> Self:
        return self.fork()

    def __deepcopy__(self, memo: object) -> Self:
        return self.fork()

    def __iter__(self) -> Iterator[Self]:
        while not self.finished:
            self.advance()
            yield self

    def __repr__(self) -> str:
        return str(self)

    @property
    def summary(self) -> Summary:
        """The dates so far."""
        if self._summary is None or self._summary[0] != self._summary_size():
            self._summary = self._summary_size(), Summary(self._dates(), self._vectors())
        return self._summary[1]

    @property
    def wells(self) -> Table:
        """A row for each well: its rates in the last time step, and its limits for the next."""
        rows = [(*well, *values) for *well, values in self._wells()]
        return Table.from_rows(("name", "injector", "status", *_core.WELL_VALUES), rows)

    @property
    def steps(self) -> Table:
        """A row for each pressure solve, as in steps.csv."""
        return Table.from_rows(_STEP_COLUMNS, self._steps())

    def to_pandas(self) -> pd.DataFrame:
        return self.summary.to_pandas()

    def plot(self, *keys: str, ax: Axes | None = None) -> Axes:
        return self.summary.plot(*keys, ax=ax)


def run(
    case: Path | _core.Reservoir,
    output: Path | None = None,
    *,
    arrays: Mapping[str, ArrayLike] | None = None,
    includes: Mapping[str, Path | io.StringIO] | None = None,
    state: Path | None = None,
    proposal: str | Model | None = None,
    threads: int = 0,
    progress: Progress = None,
    **options: Unpack[RunOptions],
) -> Run:
    """Runs a deck or a generated case to its end. The arguments are those of Run."""
    forecast = Run(
        case,
        output,
        arrays=arrays,
        includes=includes,
        state=state,
        proposal=proposal,
        threads=threads,
        progress=progress,
        **options,
    )
    forecast.finish()
    return forecast


class Check:
    """What a deck holds, and whether it can be run. Print it for the report."""

    def __init__(self, text: str, refused: list[str]) -> None:
        self._text = text
        self.refused = refused

    def __bool__(self) -> bool:
        return not self.refused

    def __repr__(self) -> str:
        return self._text


def check(deck: Path) -> Check:
    """Reads a deck without simulating it. `refused` lists the keywords that stop a run."""
    return Check(*_core.check(deck))
