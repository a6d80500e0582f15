"""Training data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._common import Path, Progress

_ROCK = ("pore_volume", "porosity", "permeability", "position", "depth", "transmissibility")
_STATE = ("time", "saturation", "node_features", "edge_features", "pressure_unit", "flux_unit")
_LABELS = ("pressure", "flux", "next_saturation")
_EQUATION = ("conductance", "drive", "source", "storage", "datum")


class Dataset(Sequence[_core.Sample]):
    """The steps of a deck or a generated case, each with its exact answer, in SI.

    A step of a deck is a report period, and its equation is the last of that period.
    """

    def __init__(
        self, case: Path | _core.Reservoir, *, threads: int = 0, progress: Progress = None
    ) -> None:
        self.history = _core.History(case, threads, progress)
        self.name = self.history.name
        self._samples = self.history.samples()

    def __len__(self) -> int:
        return len(self._samples)

    @overload
    def __getitem__(self, index: int) -> _core.Sample: ...
    @overload
    def __getitem__(self, index: slice) -> list[_core.Sample]: ...
    def __getitem__(self, index: int | slice) -> _core.Sample | list[_core.Sample]:
        return self._samples[index]

    def __repr__(self) -> str:
        return f"Dataset({self.name}, {len(self)} steps)"

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything, ready for numpy.savez. What changes has a row for each step."""
        systems = [sample.system for sample in self]
        if not all(np.array_equal(system.edges, systems[0].edges) for system in systems):
            raise _core.InputError(f"the edges of {self.name} change; take its samples one by one")
        nodes = np.arange(len(systems[0].source))
        return {
            "edges": systems[0].edges,
            "is_fixed": np.array([np.isin(nodes, system.fixed) for system in systems]),
            **{name: getattr(self[0], name) for name in _ROCK},
            **{name: np.array([getattr(s, name) for s in systems]) for name in _EQUATION},
            **{name: np.array([getattr(s, name) for s in self]) for name in _STATE + _LABELS},
        }

    def save_predictions(self, path: Path, **arrays: ArrayLike) -> None:
        """Writes a file for `porograph audit`: these arrays, the graph and the format's version."""
        faces = self[0].system.edges[: len(self[0].transmissibility)]
        contents: dict[str, Any] = {**arrays, "edges": faces, "version": _core.PREDICTIONS_VERSION}
        np.savez(path, **contents)
