"""Porograph: waterflood forecasts with a proven bound on every pressure step."""

from . import _core
from ._audit import Audit, audit
from ._common import Table
from ._connectivity import Connectivity, connectivity
from ._core import (
    EDGE_FEATURES,
    NODE_FEATURES,
    Certificate,
    ConvergenceError,
    InputError,
    Network,
    PressureSystem,
    Reservoir,
    Sample,
    Solution,
    TrainingReport,
    generate,
)
from ._data import Dataset
from ._ensemble import Ensemble, ensemble
from ._learning import load_model, study, train
from ._run import Check, Run, Summary, check, run

__version__ = _core.version()
__all__ = [
    "EDGE_FEATURES",
    "NODE_FEATURES",
    "Audit",
    "Certificate",
    "Check",
    "Connectivity",
    "ConvergenceError",
    "Dataset",
    "Ensemble",
    "InputError",
    "Network",
    "PressureSystem",
    "Reservoir",
    "Run",
    "Sample",
    "Solution",
    "Summary",
    "Table",
    "TrainingReport",
    "audit",
    "check",
    "connectivity",
    "ensemble",
    "generate",
    "load_model",
    "run",
    "study",
    "train",
]
