"""What the commands share: options, tables and axes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Path: TypeAlias = str | os.PathLike[str]
Floats: TypeAlias = NDArray[np.float64]
Progress: TypeAlias = Callable[[str, float], None] | None
Model: TypeAlias = Callable[[_core.Sample], Any]

_Options = TypeVar("_Options")


def configure(options: _Options, keywords: Mapping[str, Any]) -> _Options:
    """Sets the fields of one of the engine's option structs. None keeps a default."""
    known = [name for name in dir(options) if not name.startswith("_")]
    for name, value in keywords.items():
        if name not in known:
            raise TypeError(f"there is no option {name!r}; the options are {', '.join(known)}")
        if value is None:
            continue
        if isinstance(getattr(options, name), list):
            value = listed(value)
        try:
            setattr(options, name, value)
        except TypeError:
            raise TypeError(f"{name} cannot be {value!r}") from None
    return options


def listed(items: Any) -> list[Any]:
    """One item, or any number of them, as a list."""
    return [items] if isinstance(items, str) or not isinstance(items, Iterable) else list(items)


def axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(layout="constrained")[1]


def literal(text: str) -> str:
    """Keeps Matplotlib from reading a name as a formula."""
    return text.replace("$", r"\$")


class Table(Mapping[str, NDArray[Any]]):
    """Columns of equal length, by name."""

    def __init__(self, columns: Mapping[str, Any]) -> None:
        self._columns = {name: np.asarray(values) for name, values in columns.items()}

    @staticmethod
    def from_rows(header: Iterable[str], rows: list[Any]) -> Table:
        return Table({name: [row[at] for row in rows] for at, name in enumerate(header)})

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        rows = len(next(iter(self.values()), ()))
        return f"{type(self).__name__}({rows} rows of {', '.join(self)})"

    def to_pandas(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self._columns)
