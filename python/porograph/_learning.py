"""Porograph's own network, and the paper's studies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict, Unpack

from . import _core
from ._common import Path, Progress, Table, configure


class TrainingOptions(TypedDict, total=False):
    """As on the command line, and with its defaults."""

    network: str
    width: int
    members: int
    files: Sequence[Path]
    suite: str
    reservoirs: int
    cells: Sequence[int]
    states: int
    updates: int
    batch: int
    learning_rate: float
    seed: int
    grouping: str
    start: Path
    resume: bool


def train(
    output: Path, *, threads: int = 0, progress: Progress = None, **options: Unpack[TrainingOptions]
) -> _core.TrainingReport:
    """Trains a network, by default the transfer network, and writes it to `output`."""
    settings = configure(_core.TrainingOptions(), {**options, "output": output})
    return _core.train(settings, threads, progress)


def load_model(path: Path | None = None) -> _core.Network:
    """A network from `train`, or the shipped one: a model for `audit`, and a proposal for `run`."""
    return _core.Network(path)


class StudyOptions(TypedDict, total=False):
    """As on the command line, and with its defaults."""

    seed: int
    reservoirs: int
    steps: int
    replicates: int
    training_reservoirs: int
    training_seeds: int
    updates: int
    scale_seeds: int
    scale_updates: int
    sizes: Sequence[int]
    connectivity_reservoirs: int
    tolerances: Sequence[float]
    decks: Sequence[Path]
    models: Sequence[Path]
    large_cells: int


def study(
    name: str,
    output: Path,
    *,
    threads: int = 0,
    progress: Progress = None,
    **options: Unpack[StudyOptions],
) -> Table:
    """Runs a study of the paper, or "all", and returns the rows of its results.csv."""
    settings = configure(_core.StudyOptions(), {**options, "name": name, "output": output})
    header = "study case method metric value ci_low ci_high n paper"
    return Table.from_rows(header.split(), _core.study(settings, threads, progress))
