"""The audit of a surrogate."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _core
from ._common import Model, Path, Progress, Table, axes, listed
from ._data import Dataset

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Case: TypeAlias = Path | _core.Reservoir | Dataset


def _row(method: str, check: str, outcome: dict[str, Any]) -> tuple[Any, ...]:
    """In audit.json, null is an infinite value or an interval that is not defined."""

    def number(key: str, null: float) -> float:
        return null if outcome[key] is None else float(outcome[key])

    interval = number("ci_low", math.nan), number("ci_high", math.nan)
    worst = number("worst", math.inf), outcome["worst_case"], outcome["worst_step"]
    return method, check, number("mean", math.inf), *interval, outcome["n"], *worst


class Audit:
    """What an audit found. `report` is the content of audit.json."""

    def __init__(self, audit: _core.Audit) -> None:
        self._text = audit.text()
        self.report: dict[str, Any] = json.loads(audit.json())
        self.passed: bool = self.report["passed"]
        self.failures: list[str] = self.report["failures"]
        self._rows = {
            (method, check): _row(method, check, outcome)
            for method, found in self.report["methods"].items()
            for check, outcome in found["checks"].items()
        }
        header = "method check mean ci_low ci_high n worst worst_case worst_step"
        self.table = Table.from_rows(header.split(), list(self._rows.values()))

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._text

    def mean(self, check: str, method: str = "model") -> float:
        """Over steps and reservoirs. Raises KeyError if the method gave nothing to check."""
        return float(self._rows[method, check][2])

    def to_pandas(self) -> pd.DataFrame:
        return self.table.to_pandas()

    def plot(self, check: str = "scaled_bound", *, ax: Axes | None = None) -> Axes:
        """Draws one check for the model and the controls, with intervals."""
        ax = axes(ax)
        rows = self.table["check"] == check
        methods = self.table["method"][rows]
        ax.plot(methods, self.table["mean"][rows], "o")
        ax.vlines(methods, self.table["ci_low"][rows], self.table["ci_high"][rows])
        ax.set(yscale="log", ylabel=check)
        return ax


def audit(
    model: Model | Path | Iterable[Path],
    cases: Case | Iterable[Case],
    output: Path | None = None,
    *,
    limits: Mapping[str, float] | None = None,
    threads: int = 0,
    progress: Progress = None,
) -> Audit:
    """Judges a model against the physics, beside methods that use no network.

    `model` is a callable that takes a Sample and returns a pressure, or a dict of "pressure" and
    perhaps "flux" and "saturation". Or it is an .npz file for each case, or a folder of them.
    `limits` changes the limits of the checks that it names; `math.inf` lifts one.
    """
    every = [cases] if isinstance(cases, Dataset) else listed(cases)
    if not every:
        raise _core.InputError("an audit needs at least one case")
    files = [] if callable(model) else listed(model)
    found = _core.Audit(dict(limits or {}))
    for case in every:
        if not isinstance(case, Dataset):
            case = Dataset(case, threads=threads, progress=progress)
        if callable(model):
            found.add_callable(case.history, model, threads, progress)
        else:
            found.add_stored(case.history, len(every), files, threads, progress)
    if output is not None:
        found.write(output)
    return Audit(found)
