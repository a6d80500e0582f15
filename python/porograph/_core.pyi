from collections.abc import Callable, Mapping, Sequence
import os
import pathlib
from typing import Annotated, Any, overload

import numpy
import numpy.typing
from numpy.typing import NDArray


def version() -> str: ...

class InputError(ValueError):
    """Bad or unsupported input."""

class ConvergenceError(RuntimeError):
    """A computation could not reach its tolerance."""

class Certificate:
    """What is proven of a pressure and a balanced flux."""

    @property
    def bound(self) -> float:
        """
        eta: the flux error in W^-1 and the pressure error in A, added in squares.
        """

    @property
    def relative_bound(self) -> float:
        """
        A limit on the relative flux error; infinite if the bound exceeds the flux.
        """

    @property
    def flux_norm(self) -> float:
        """The norm of `flux` in W^-1."""

    @property
    def continuity_defect(self) -> float:
        """The relative imbalance of the flux given, or else of `flux`."""

    @property
    def residual(self) -> float:
        """|A p - b| / |b|."""

    @property
    def rebalanced(self) -> bool:
        """Whether a flux was given that did not balance."""

    @property
    def flux(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]:
        """The balanced flux that the bound is about."""

    def __repr__(self) -> str: ...

class Solution:
    """A pressure and a balanced flux."""

    @property
    def pressure(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]: ...

    @property
    def flux(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]: ...

    @property
    def iterations(self) -> int:
        """Multigrid cycles."""

    @property
    def certificate(self) -> Certificate: ...

class PressureSystem:
    """
    One pressure equation on a graph.

    The flux on an edge is conductance * (p[from] - p[to] + drive). At a free node, net outflow plus
    storage * (p - datum) equals source. Nodes in `fixed` are held at datum, by default zero.
    """

    def __init__(self, edges: numpy.typing.ArrayLike, conductance: numpy.typing.ArrayLike, source: numpy.typing.ArrayLike, fixed: numpy.typing.ArrayLike, *, drive: numpy.typing.ArrayLike | None = None, storage: numpy.typing.ArrayLike | None = None, datum: numpy.typing.ArrayLike | None = None) -> None: ...

    def __getstate__(self) -> dict: ...

    def __setstate__(self, arg: dict, /) -> None: ...

    def solve(self, tol: float = 1e-08, guess: numpy.typing.ArrayLike | None = None) -> Solution:
        """
        Corrects `guess`, by default zero, until its relative bound is at most `tol`.
        """

    def project(self, raw: numpy.typing.ArrayLike, method: str = 'exact') -> NDArray[numpy.float64]:
        """
        Balances a flux: the nearest in W^-1 ('exact'), or in one pass ('tree').
        """

    def certify(self, pressure: numpy.typing.ArrayLike, flux: numpy.typing.ArrayLike | None = None) -> Certificate:
        """
        Bounds the error of a pressure and a flux, which is balanced first if need be.
        """

    def darcy_flux(self, pressure: numpy.typing.ArrayLike) -> NDArray[numpy.float64]:
        """The flux that a pressure drives."""

    def energy_norm(self, flux: numpy.typing.ArrayLike) -> float:
        """The norm of a flux in W^-1."""

    def project_gradient(self, gradient: numpy.typing.ArrayLike, method: str = 'exact') -> NDArray[numpy.float64]:
        """
        Turns a gradient with respect to the result of `project` into one for its input.
        """

    def bound_gradient(self, pressure: numpy.typing.ArrayLike, flux: numpy.typing.ArrayLike | None = None) -> tuple[float, NDArray[numpy.float64], NDArray[numpy.float64]]:
        """
        The bound, and its derivatives with respect to the pressure and to the flux.
        """

    @property
    def edges(self) -> Annotated[NDArray[numpy.int32], dict(writable=False)]: ...

    @property
    def fixed(self) -> Annotated[NDArray[numpy.int32], dict(writable=False)]: ...

    def __repr__(self) -> str: ...

    @property
    def conductance(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]: ...

    @property
    def source(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]: ...

    @property
    def drive(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]: ...

    @property
    def storage(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]: ...

    @property
    def datum(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]: ...

NODE_FEATURES: tuple = ...

EDGE_FEATURES: tuple = ...

class Sample:
    """
    One pressure step, in SI.

    Nodes are the cells and then a deck's wells; edges are the faces and then its perforations.
    """

    @property
    def system(self) -> PressureSystem: ...

    @property
    def step(self) -> int: ...

    @property
    def time(self) -> float:
        """At the end of the step."""

    @property
    def duration(self) -> float: ...

    @property
    def saturation(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]:
        """Of water in each cell, at the start of the step."""

    @property
    def previous_pressure(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]:
        """For each node; empty in the datasets of generated cases."""

    @property
    def pore_volume(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]: ...

    @property
    def depth(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]: ...

    @property
    def porosity(self) -> Annotated[NDArray[numpy.float32], dict(writable=False)]: ...

    @property
    def permeability(self) -> Annotated[NDArray[numpy.float32], dict(writable=False)]: ...

    @property
    def transmissibility(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]:
        """For each face."""

    @property
    def position(self) -> Annotated[NDArray[numpy.float32], dict(writable=False)]:
        """x and y of each cell."""

    @property
    def node_features(self) -> Annotated[NDArray[numpy.float32], dict(writable=False)]:
        """A row of NODE_FEATURES for each node, without units; zero for wells."""

    @property
    def edge_features(self) -> Annotated[NDArray[numpy.float32], dict(writable=False)]:
        """
        A row of EDGE_FEATURES for each edge, without units; zero for perforations.
        """

    @property
    def base_pressure(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]:
        """
        The pressure whose residual the features describe; zero in a generated case.
        """

    @property
    def pressure_unit(self) -> float:
        """
        The usual size of what that pressure lacks. It is proportional to the rates.
        """

    @property
    def flux_unit(self) -> float: ...

    @property
    def pressure(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]:
        """Exact, for each node."""

    @property
    def flux(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]:
        """Exact, for each edge."""

    @property
    def next_saturation(self) -> Annotated[NDArray[numpy.float64], dict(writable=False)]:
        """At the end of the step."""

class Reservoir:
    """One of the paper's Voronoi reservoirs."""

    @property
    def name(self) -> str: ...

    @property
    def cells(self) -> int: ...

    @property
    def steps(self) -> int: ...

    def save(self, path: str | os.PathLike) -> None:
        """Writes the file that `porograph generate` would."""

    def __repr__(self) -> str: ...

def generate(suite: str = 'id', *, cells: int = 0, seed: int = 1, steps: int = 40) -> Reservoir:
    """
    Draws a reservoir from a suite. `cells` of 0 takes the suite's own number.
    """

class History:
    """A reservoir's steps, with their exact answers."""

    @overload
    def __init__(self, case: Reservoir, threads: int, progress: Callable[[str, float], None] | None) -> None: ...

    @overload
    def __init__(self, case: str | os.PathLike, threads: int, progress: Callable[[str, float], None] | None) -> None: ...

    @property
    def name(self) -> str: ...

    def samples(self) -> list[Sample]: ...

PREDICTIONS_VERSION: int = 1

class Network:
    """The paper's graph network, trained."""

    def __init__(self, path: str | os.PathLike | None = None) -> None: ...

    def __call__(self, sample: Sample) -> dict[str, NDArray[numpy.float64]]:
        """Predicts the pressure and the flux."""

class TrainingOptions:
    def __init__(self) -> None: ...

    @property
    def output(self) -> pathlib.Path: ...

    @output.setter
    def output(self, arg: str | os.PathLike, /) -> None: ...

    @property
    def network(self) -> str: ...

    @network.setter
    def network(self, arg: str, /) -> None: ...

    @property
    def width(self) -> int: ...

    @width.setter
    def width(self, arg: int, /) -> None: ...

    @property
    def members(self) -> int: ...

    @members.setter
    def members(self, arg: int, /) -> None: ...

    @property
    def files(self) -> list[pathlib.Path]: ...

    @files.setter
    def files(self, arg: Sequence[str | os.PathLike], /) -> None: ...

    @property
    def suite(self) -> str: ...

    @suite.setter
    def suite(self, arg: str, /) -> None: ...

    @property
    def reservoirs(self) -> int: ...

    @reservoirs.setter
    def reservoirs(self, arg: int, /) -> None: ...

    @property
    def cells(self) -> list[int]: ...

    @cells.setter
    def cells(self, arg: Sequence[int], /) -> None: ...

    @property
    def states(self) -> int: ...

    @states.setter
    def states(self, arg: int, /) -> None: ...

    @property
    def grouping(self) -> str: ...

    @grouping.setter
    def grouping(self, arg: str, /) -> None: ...

    @property
    def start(self) -> pathlib.Path: ...

    @start.setter
    def start(self, arg: str | os.PathLike, /) -> None: ...

    @property
    def resume(self) -> bool: ...

    @resume.setter
    def resume(self, arg: bool, /) -> None: ...

    @property
    def updates(self) -> int: ...

    @updates.setter
    def updates(self, arg: int, /) -> None: ...

    @property
    def batch(self) -> int: ...

    @batch.setter
    def batch(self, arg: int, /) -> None: ...

    @property
    def learning_rate(self) -> float: ...

    @learning_rate.setter
    def learning_rate(self, arg: float, /) -> None: ...

    @property
    def seed(self) -> int: ...

    @seed.setter
    def seed(self, arg: int, /) -> None: ...

class TrainingReport:
    """Errors are of the raw predictions."""

    @property
    def network(self) -> str: ...

    @property
    def parameters(self) -> int: ...

    @property
    def training_reservoirs(self) -> int: ...

    @property
    def validation_reservoirs(self) -> int: ...

    @property
    def first_update(self) -> int: ...

    @property
    def best_update(self) -> int: ...

    @property
    def validation_loss(self) -> float: ...

    @property
    def pressure_error(self) -> float: ...

    @property
    def flux_error(self) -> float: ...

def train(options: TrainingOptions, threads: int, progress: Callable[[str, float], None] | None) -> TrainingReport: ...

class StudyOptions:
    def __init__(self) -> None: ...

    @property
    def name(self) -> str: ...

    @name.setter
    def name(self, arg: str, /) -> None: ...

    @property
    def output(self) -> pathlib.Path: ...

    @output.setter
    def output(self, arg: str | os.PathLike, /) -> None: ...

    @property
    def seed(self) -> int: ...

    @seed.setter
    def seed(self, arg: int, /) -> None: ...

    @property
    def decks(self) -> list[pathlib.Path]: ...

    @decks.setter
    def decks(self, arg: Sequence[str | os.PathLike], /) -> None: ...

    @property
    def models(self) -> list[pathlib.Path]: ...

    @models.setter
    def models(self, arg: Sequence[str | os.PathLike], /) -> None: ...

    @property
    def large_cells(self) -> int: ...

    @large_cells.setter
    def large_cells(self, arg: int, /) -> None: ...

    @property
    def reservoirs(self) -> int: ...

    @reservoirs.setter
    def reservoirs(self, arg: int, /) -> None: ...

    @property
    def steps(self) -> int: ...

    @steps.setter
    def steps(self, arg: int, /) -> None: ...

    @property
    def replicates(self) -> int: ...

    @replicates.setter
    def replicates(self, arg: int, /) -> None: ...

    @property
    def training_reservoirs(self) -> int: ...

    @training_reservoirs.setter
    def training_reservoirs(self, arg: int, /) -> None: ...

    @property
    def training_seeds(self) -> int: ...

    @training_seeds.setter
    def training_seeds(self, arg: int, /) -> None: ...

    @property
    def updates(self) -> int: ...

    @updates.setter
    def updates(self, arg: int, /) -> None: ...

    @property
    def scale_seeds(self) -> int: ...

    @scale_seeds.setter
    def scale_seeds(self, arg: int, /) -> None: ...

    @property
    def scale_updates(self) -> int: ...

    @scale_updates.setter
    def scale_updates(self, arg: int, /) -> None: ...

    @property
    def sizes(self) -> list[int]: ...

    @sizes.setter
    def sizes(self, arg: Sequence[int], /) -> None: ...

    @property
    def connectivity_reservoirs(self) -> int: ...

    @connectivity_reservoirs.setter
    def connectivity_reservoirs(self, arg: int, /) -> None: ...

    @property
    def tolerances(self) -> list[float]: ...

    @tolerances.setter
    def tolerances(self, arg: Sequence[float], /) -> None: ...

def study(options: StudyOptions, threads: int, progress: Callable[[str, float], None] | None) -> list[tuple[str, str, str, str, float, float, float, int, float]]: ...

class RunOptions:
    def __init__(self) -> None: ...

    @property
    def tol(self) -> float | None: ...

    @tol.setter
    def tol(self, arg: float | None, /) -> None: ...

    @property
    def step_scale(self) -> float: ...

    @step_scale.setter
    def step_scale(self, arg: float, /) -> None: ...

    @property
    def strict(self) -> bool: ...

    @strict.setter
    def strict(self, arg: bool, /) -> None: ...

    @property
    def proposal(self) -> str: ...

    @proposal.setter
    def proposal(self, arg: str, /) -> None: ...

    @property
    def preconditioner(self) -> str: ...

    @preconditioner.setter
    def preconditioner(self, arg: str, /) -> None: ...

    @property
    def model(self) -> pathlib.Path: ...

    @model.setter
    def model(self, arg: str | os.PathLike, /) -> None: ...

    @property
    def output(self) -> pathlib.Path | None: ...

    @output.setter
    def output(self, arg: str | os.PathLike | None, /) -> None: ...

    @property
    def report(self) -> bool: ...

    @report.setter
    def report(self, arg: bool, /) -> None: ...

def read_state(path: str | os.PathLike) -> RunOptions: ...

class DeckOptions:
    pass

def deck_options(arrays: Mapping[str, numpy.typing.ArrayLike], includes: Mapping[str, str | os.PathLike], texts: Mapping[str, str]) -> DeckOptions: ...

WELL_VALUES: list = ...

class Forecast:
    @overload
    def __init__(self, case: str | os.PathLike | Reservoir, options: RunOptions, changes: DeckOptions, proposal: Callable[[Sample], object] | None, threads: int, progress: Callable[[str, float], None] | None) -> None: ...

    @overload
    def __init__(self, parent: Forecast) -> None: ...

    def advance(self, days: float | None = None) -> None:
        """
        Runs to the next report date, or for that many days. The summary gets a row for each
        report date on the way, and one for the end.
        """

    def finish(self) -> None:
        """Runs to the last report date."""

    def control(self, well: str, *, rate: float | None = None, oil: float | None = None, water: float | None = None, liquid: float | None = None, reservoir: float | None = None, bhp: float | None = None, status: str | None = None, injector: bool | None = None) -> None:
        """
        Changes a well's limits, in the deck's units, or its status: open, stop or shut.

        What is not given stays as it is, and math.inf lifts a rate limit. `rate` is that of the
        water injected or the liquid produced. Each change holds until another call, or a keyword
        of the deck, sets the same thing.
        """

    def add_well(self, name: str, cells: numpy.typing.ArrayLike, *, diameter: float | None = None, skin: float = 0.0, direction: str = 'z', group: str = 'FIELD', rate: float | None = None, oil: float | None = None, water: float | None = None, liquid: float | None = None, reservoir: float | None = None, bhp: float | None = None, status: str | None = None, injector: bool = False) -> None:
        """
        Drills a well through cells, given as rows of i, j and k counted from 0, from heel to
        toe. It needs a rate or a bhp, as in `control`.
        """

    def save(self, path: str | os.PathLike) -> None:
        """
        Writes a state file, from which Run(case, state=path) goes on to the same bits.
        """

    def array(self, name: str) -> NDArray[numpy.float64]:
        """
        A cell array such as PERMX, TRANX or SWAT: for each active cell, in the deck's units.
        """

    @property
    def finished(self) -> bool: ...

    @property
    def days(self) -> float:
        """The time since the start."""

    @property
    def pressure(self) -> NDArray[numpy.float64]:
        """In each active cell now, in the deck's unit."""

    @property
    def saturation(self) -> NDArray[numpy.float64]:
        """Of water in each active cell now."""

    @property
    def ijk(self) -> NDArray[numpy.int32]:
        """The place of each active cell, counted from 0."""

    def _wells(self) -> list[tuple[str, bool, str, list[float]]]: ...

    def _summary_size(self) -> tuple[int, int]: ...

    def _vectors(self) -> list[tuple[str, str, NDArray[numpy.float64]]]: ...

    def _dates(self) -> list[str]: ...

    def _steps(self) -> list[tuple[float, str, int, float, float, float, float]]: ...

    def __str__(self) -> str: ...

def check(deck: str | os.PathLike) -> tuple[str, list[str]]: ...

class ConnectivityOptions:
    def __init__(self) -> None: ...

    @property
    def dates(self) -> list[str]: ...

    @dates.setter
    def dates(self, arg: Sequence[str], /) -> None: ...

    @property
    def measures(self) -> list[str]: ...

    @measures.setter
    def measures(self, arg: Sequence[str], /) -> None: ...

    @property
    def bound(self) -> float: ...

    @bound.setter
    def bound(self, arg: float, /) -> None: ...

    @property
    def tol(self) -> float: ...

    @tol.setter
    def tol(self, arg: float, /) -> None: ...

    @property
    def output(self) -> pathlib.Path | None: ...

    @output.setter
    def output(self, arg: str | os.PathLike | None, /) -> None: ...

    @property
    def report(self) -> bool: ...

    @report.setter
    def report(self, arg: bool, /) -> None: ...

    @property
    def cell_files(self) -> bool: ...

    @cell_files.setter
    def cell_files(self, arg: bool, /) -> None: ...

    @property
    def keep_cells(self) -> bool: ...

    @keep_cells.setter
    def keep_cells(self, arg: bool, /) -> None: ...

    @property
    def horizons(self) -> list[float]: ...

    @horizons.setter
    def horizons(self, arg: Sequence[float], /) -> None: ...

    @property
    def breakthrough_cut(self) -> float: ...

    @breakthrough_cut.setter
    def breakthrough_cut(self, arg: float, /) -> None: ...

    @property
    def tracer_steps(self) -> int: ...

    @tracer_steps.setter
    def tracer_steps(self, arg: int, /) -> None: ...

class Connectivity:
    def tables(self) -> dict[str, dict[str, list[Any]]]: ...

    def cells(self) -> dict[str, dict[str, NDArray[numpy.float64]]]: ...

    def notes(self) -> list[str]: ...

    def findings(self) -> list[str]: ...

def connectivity(case: str | os.PathLike, options: ConnectivityOptions, threads: int, progress: Callable[[str, float], None] | None) -> Connectivity: ...

class Audit:
    def __init__(self, limits: Mapping[str, float]) -> None: ...

    def add_callable(self, history: History, model: Callable[[Sample], object], threads: int, progress: Callable[[str, float], None] | None) -> None: ...

    def add_stored(self, history: History, case_count: int, predictions: Sequence[str | os.PathLike], threads: int, progress: Callable[[str, float], None] | None) -> None: ...

    def text(self) -> str: ...

    def json(self) -> str: ...

    def write(self, folder: str | os.PathLike) -> None: ...

class EnsembleResults:
    @property
    def reused(self) -> int: ...

    def dates(self) -> list[str]: ...

    def summary(self) -> list[str]: ...

    def members(self) -> list[tuple[str, str, float, float]]: ...

    def curves(self) -> list[tuple[str, str, NDArray[numpy.float64], NDArray[numpy.float64]]]: ...

    def links(self) -> list[tuple[str, str, str, NDArray[numpy.float64], NDArray[numpy.float64]]]: ...

class EnsemblePlan:
    def __init__(self, decks: Sequence[str | os.PathLike], includes: Mapping[str, Sequence[str | os.PathLike]], options: RunOptions, member_files: bool, threads: int, progress: Callable[[str, float], None] | None) -> None: ...

    def run(self) -> None: ...

    def tasks(self) -> dict[int, bytes]: ...

    def record(self, member: int, result: bytes) -> None: ...

    def fail(self, member: int, error: str) -> None: ...

    def results(self) -> EnsembleResults: ...

def run_member(task: bytes) -> bytes: ...
