"""Ensembles, here or on a Dask cluster."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from . import _core
from ._common import Path, Progress, Table, axes, configure, listed, literal
from ._run import RunOptions, Summary

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_SPREAD = ("min", "p90", "p50", "p10", "max", "mean", "n")


class Ensemble:
    """Many forecasts. P90 is the low case, which 90% of members exceed, and P10 the high case.

    Attributes:
        p90, p50, p10, mean: a Summary each.
        names: the members that finished.
        curves: for each summary vector, a row for each of those and a column for each date.
        failed: the error of each other member.
        members: the name, error, worst bound and time of every member.
        links: the spread of each injector's share that reaches each producer, at the last date.
        link_shares: for each row of `links`, a column for each of `names`.
        reused: how many results came from an earlier run.
    """

    def __init__(self, results: _core.EnsembleResults) -> None:
        members, curves, links = results.members(), results.curves(), results.links()
        self._text = "\n".join(results.summary())
        self._spreads = {key: spread for key, _, _, spread in curves}
        self.reused = results.reused
        self.members = Table.from_rows(("member", "error", "worst_bound", "seconds"), members)
        self.names = [name for name, error, _, _ in members if not error]
        self.failed = {name: error for name, error, _, _ in members if error}
        self.curves = {key: values for key, _, values, _ in curves}

        def statistic(name: str) -> Summary:
            column = _SPREAD.index(name)
            vectors = [(key, unit, spread[:, column]) for key, unit, _, spread in curves]
            return Summary(results.dates(), vectors)

        self.p90, self.p50, self.p10, self.mean = map(statistic, ("p90", "p50", "p10", "mean"))
        self.dates = self.p50.dates
        rows = [(*link[:3], *link[4][0]) for link in links]
        self.links = Table.from_rows(("injector", "producer", "measure", *_SPREAD), rows)
        self.link_shares = np.array([link[3] for link in links])

    def __repr__(self) -> str:
        return self._text

    def to_pandas(self) -> pd.DataFrame:
        """A row for each vector and date, as in percentiles.csv."""
        import pandas as pd

        index = pd.MultiIndex.from_product(
            [list(self._spreads), list(self.dates)], names=["vector", "date"]
        )
        return pd.DataFrame(np.vstack(list(self._spreads.values())), index, list(_SPREAD))

    def plot(self, key: str = "FOPT", *, ax: Axes | None = None) -> Axes:
        """Draws the fan of one vector."""
        ax = axes(ax)
        ax.fill_between(self.dates, self.p90[key], self.p10[key], alpha=0.3, label="P90 to P10")
        ax.plot(self.dates, self.p50[key], label="P50")
        ax.set_ylabel(literal(f"{key}, {self.p50.units[key]}"))
        ax.legend()
        return ax


def _run_member(task: bytes) -> bytes:
    """What a worker runs: unlike the engine's own function, it can be pickled."""
    return _core.run_member(task)


def _run_on_cluster(plan: _core.EnsemblePlan, client: Any, progress: Progress) -> None:
    from distributed import KilledWorker, as_completed

    tasks = plan.tasks()
    # A task's bytes name its files and not their contents, so Dask must not reuse a result.
    futures = client.map(_run_member, list(tasks.values()), pure=False)
    members = {future.key: member for future, member in zip(futures, tasks, strict=True)}
    try:
        for done, future in enumerate(as_completed(futures, loop=client.loop), 1):
            try:
                plan.record(members[future.key], future.result())
            except KilledWorker:
                plan.fail(members[future.key], "every worker that ran it died")
            future.release()
            if progress:
                progress(f"{done} of {len(tasks)} members", done / len(tasks))
    finally:
        client.cancel(futures)


def ensemble(
    decks: Path | Iterable[Path],
    output: Path | None = None,
    *,
    includes: Mapping[str, Iterable[Path]] | None = None,
    client: Any = None,
    member_files: bool = False,
    proposal: str | None = None,
    threads: int = 0,
    progress: Progress = None,
    **options: Unpack[RunOptions],
) -> Ensemble:
    """Runs many decks, or one deck with `includes={"PERM.INC": files}`.

    A member that fails is reported, and the rest go on. With an `output` folder, a rerun takes up
    the members whose files and options are unchanged. `client` is a `dask.distributed.Client` whose
    workers have Porograph and see the decks under the same paths.
    """
    settings = configure(_core.RunOptions(), {**options, "output": output, "proposal": proposal})
    files = {name: listed(paths) for name, paths in (includes or {}).items()}
    plan = _core.EnsemblePlan(listed(decks), files, settings, member_files, threads, progress)
    if client is None:
        plan.run()
    else:
        _run_on_cluster(plan, client, progress)
    return Ensemble(plan.results())
