"""`porograph connectivity` against SciPy, hand calculation and the engine's own runs."""

from pathlib import Path

import meshio
import numpy as np
import pytest
from boxes import DARCY, SIZE, box_deck, controls, matrix, table
from numpy.testing import assert_allclose
from resdata.grid import Grid
from resdata.resfile import ResdataFile
from scipy import sparse
from scipy.sparse.linalg import splu

DEMO = Path(__file__).resolve().parents[2] / "examples/demo/DEMO.DATA"
SHAPE = (9, 8, 2)
WELLS = {
    "I1": (1, 1, 1, 2),
    "I2": (5, 4, 1, 1),
    "I3": (2, 8, 2, 2),
    "P1": (9, 1, 1, 2),
    "P2": (8, 7, 1, 2),
}
RATES = {"I1": 30.0, "I2": 10.0, "I3": 20.0}
PRESSURES = {"P1": 190.0, "P2": 188.0}
PERMEABILITY = np.exp(np.random.default_rng(1).normal(4.5, 1.2, SHAPE[::-1])).round(2)


def field_deck(path, rates=RATES):
    producers = {name: f"BHP 5* {value}" for name, value in PRESSURES.items()}
    return box_deck(path, SHAPE, WELLS, controls(rates, producers), PERMEABILITY)


class Reference:
    """The same field from its definition, by direct sparse solves. Wells follow the cells."""

    def __init__(self):
        cells = np.arange(PERMEABILITY.size).reshape(PERMEABILITY.shape)
        k = PERMEABILITY.ravel()
        edges = []
        for axis in range(3):
            along = np.moveaxis(cells, axis, 0)
            for a, b in zip(along[:-1].ravel(), along[1:].ravel(), strict=True):
                edges.append((a, b, DARCY * SIZE * 2 / (1 / k[a] + 1 / k[b])))
        for well, (i, j, top, bottom) in enumerate(WELLS.values(), k.size):
            edges += [(cell, well, 5.0) for cell in cells[top - 1 : bottom, j - 1, i - 1]]
        self.start, self.end, self.weight = map(np.array, zip(*edges, strict=True))
        self.size = k.size + len(WELLS)
        self.volume = np.r_[np.full(k.size, 0.2 * SIZE**3), np.zeros(len(WELLS))]
        self.loads = np.eye(self.size)[:, -5:-2] * list(RATES.values())
        self.flux = self.darcy(self.loads.sum(1), list(PRESSURES.values()))
        self.sink = np.r_[np.zeros(self.size - 2), self.produced(self.flux)]

    def darcy(self, source, held):
        identity = sparse.identity(self.size, format="csr")
        gradient = identity[self.start] - identity[self.end]
        laplacian = (gradient.T @ sparse.diags(self.weight) @ gradient).tocsc()
        free = splu(laplacian[:-2, :-2]).solve(source[:-2] - laplacian[:-2, -2:] @ held)
        return self.weight * (gradient @ np.r_[free, held])

    def produced(self, flux):
        return np.bincount(self.end, flux)[-2:]

    def upwind(self, holding=0.0):
        source = np.where(self.flux > 0, self.start, self.end)
        target = self.start + self.end - source
        inflow = sparse.csc_matrix((abs(self.flux), (target, source)), (self.size, self.size))
        leaving = np.bincount(source, abs(self.flux), self.size) + self.sink
        return splu((sparse.diags(leaving + holding * self.volume) - inflow).tocsc())


def shares(values):
    return values / values.sum(1, keepdims=True)


@pytest.fixture(scope="module")
def field(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("field")
    cli("connectivity", field_deck(folder / "FIELD.DATA"), "-o", folder)
    return folder


@pytest.mark.parametrize("date", [0, -1])
def test_hydraulic_and_steady_matrices_match_a_sparse_solve(field, date):
    exact = Reference()
    response = [exact.produced(exact.darcy(load, [0, 0])) for load in exact.loads.T]
    assert_allclose(matrix(field, "hydraulic", date), shares(np.array(response)), 0, 1e-6)
    assert table(field, "pairs").hydraulic_bound.max() <= 1e-6
    arriving = exact.upwind().solve(exact.loads)[-2:].T * exact.sink[-2:]
    assert_allclose(matrix(field, "steady", date), shares(arriving), 0, 1e-6)


def test_tracer_matrices_and_breakthrough_match_a_sparse_solve(field):
    exact = Reference()
    times = (np.arange(201) / 200) ** 2 * exact.volume.sum() / sum(RATES.values())
    concentration = np.zeros_like(exact.loads)
    cuts = [concentration[-2:].T]
    for step in np.diff(times):
        held = exact.volume[:, None] * concentration / step
        concentration = exact.upwind(1 / step).solve(held + exact.loads)
        cuts.append(concentration[-2:].T)
    cuts = np.array(cuts)
    masses = np.cumsum(cuts[1:] * exact.sink[-2:] * np.diff(times)[:, None, None], axis=0)

    rankings = table(field, "rankings", 0)
    for horizon, step in [(0.25, 100), (1.0, 200)]:
        mass = masses[step - 1]
        assert_allclose(matrix(field, "tracer", 0, horizon), shares(mass), 0, 1e-6)
        unrecovered = 1 - mass.sum(1) / (times[step] * exact.loads.sum(0))
        assert_allclose(rankings[rankings.horizon_pvi == horizon].unrecovered, unrecovered, 0, 1e-6)
    breakthrough = np.apply_along_axis(lambda c: np.interp(1e-3, c, times, right=np.nan), 0, cuts)
    assert_allclose(matrix(field, "breakthrough_days"), breakthrough, 1e-5)


def test_viewers_read_the_times_of_flight(field):
    exact = Reference()
    days = exact.upwind().solve(exact.volume)[: PERMEABILITY.size]
    grid = Grid(str(field / "CONNECTIVITY.EGRID"))
    assert grid.get_num_active() == days.size
    restart = ResdataFile(str(field / "CONNECTIVITY.UNRST"))
    assert [str(date.date()) for date in restart.report_dates] == ["2020-01-01", "2020-01-21"]
    assert_allclose(restart["TOF_FWD"][0].numpy_view(), days, 1e-3)

    mesh = meshio.read(field / "connectivity.vtk")
    assert_allclose(mesh.cell_data["TOF_FWD_2020-01-01"][0].ravel(), days, 1e-3)
    corners = mesh.points[mesh.cells_dict["hexahedron"]]
    assert_allclose(corners.mean(1) * [1, 1, -1], [grid.get_xyz(n) for n in range(days.size)])
    assert_allclose(np.linalg.det(corners[:, [1, 3, 4]] - corners[:, :1]), SIZE**3, 1e-5)


def test_hydraulic_matrix_is_the_engines_response_to_more_injection(cli, tmp_path):
    def produced(rates):
        deck = field_deck(tmp_path / "RUN.DATA", rates)
        cli("run", deck, "-o", tmp_path, "--tol", "1e-8")
        return table(tmp_path, "summary")[["WVPR:P1", "WVPR:P2"]].iloc[-1].to_numpy()

    base = produced(RATES)
    response = [(produced(RATES | {name: rate + 5}) - base) / 5 for name, rate in RATES.items()]
    cli("connectivity", field_deck(tmp_path / "RUN.DATA"), "-o", tmp_path)
    assert_allclose(matrix(tmp_path, "hydraulic"), response, 0, 1e-4)


def test_allocations_add_up_to_the_wells_rates(cli, tmp_path):
    cli("connectivity", DEMO, "-o", tmp_path, "--dates", "first,2030-01-01,last")
    wells = table(tmp_path, "wells").set_index(["date", "well"])
    pairs = table(tmp_path, "pairs")
    for side in ["injector", "producer"]:
        summed = pairs.groupby(["date", side]).rate_rm3_per_day.sum()
        assert_allclose(summed, wells.allocated_rm3_per_day[summed.index], 1e-12)
    start = wells.loc["2025-01-01"]
    assert "P6" not in start.index
    assert_allclose(start.allocated_rm3_per_day, start.rate_rm3_per_day, 1e-9)
    # Later the pressure falls, and expansion supplies a little of each producer's rate.
    assert (wells.unallocated_rm3_per_day / wells.rate_rm3_per_day).between(-1e-9, 0.02).all()

    cli("run", DEMO, "-o", tmp_path / "run")
    summary = table(tmp_path / "run", "summary").iloc[-1]
    end = wells.loc["2035-01-01"]
    driven = (end.oil_per_water * end.water_sm3_per_day).sum()
    assert driven == pytest.approx(summary["FOPR"], rel=0.01)


def analyse(cli, folder, *arguments, **options):
    done = cli("connectivity", box_deck(folder / "BOX.DATA", *arguments, **options), "-o", folder)
    return done, ResdataFile(str(folder / "CONNECTIVITY.UNRST"))


def test_two_injectors_in_a_row_share_the_producer_by_their_rates(cli, tmp_path):
    wells = {"A": (1, 1, 1, 1), "B": (2, 1, 1, 1), "P": (3, 1, 1, 1)}
    analyse(cli, tmp_path, (3, 1, 1), wells, controls({"A": 1, "B": 3}, {"P": "BHP 5* 190"}))
    pairs = table(tmp_path, "pairs", 0)
    assert_allclose(pairs.share_of_producer, [0.25, 0.75])
    assert_allclose(pairs.pore_volume_rm3, [200 + 2 * 50, 2 * 150])
    assert_allclose(pairs.mean_travel_days, [300, 100])


def test_an_isolated_cell_counts_in_volumes_and_is_marked_unreached(cli, tmp_path):
    wells = {"I": (1, 1, 1, 1), "P": (3, 1, 1, 1)}
    flood = controls({"I": 1}, {"P": "BHP 5* 190"})
    _, cells = analyse(cli, tmp_path, (5, 1, 1), wells, flood, grid="ACTNUM\n1 1 1 0 1 /")
    assert_allclose(cells["TOF_FWD"][0].numpy_view(), [200, 400, 600, 1e20], 1e-6)
    assert list(cells["INJECTOR"][0]) == [1, 1, 1, 0]
    assert_allclose(table(tmp_path, "field")[["pore_volume_rm3", "unswept_rm3"]], [[800, 200]] * 2)


def test_a_trapped_injector_has_empty_shares(cli, tmp_path):
    wells = {"I": (5, 1, 1, 1), "P": (3, 1, 1, 1)}
    flood = controls({"I": 1}, {"P": "BHP 5* 190"})
    analyse(cli, tmp_path, (5, 1, 1), wells, flood, grid="ACTNUM\n1 1 1 0 1 /")
    assert len(table(tmp_path, "connectivity", 0)) == 6
    assert table(tmp_path, "connectivity").value.isna().all()
    assert not any("nan" in path.read_text().lower() for path in tmp_path.glob("*.csv"))


def test_producers_on_rate_are_held_at_their_pressure_and_that_is_said(cli, tmp_path):
    wells = {"I": (3, 1, 1, 1), "P1": (1, 1, 1, 1), "P2": (5, 1, 1, 1)}
    flood = controls({"I": 4}, {"P1": "LRAT 3* 1 1* 10", "P2": "LRAT 3* 3 1* 10"})
    done, _ = analyse(cli, tmp_path, (5, 1, 1), wells, flood)
    assert "held at their current bottom-hole pressure" in done.stderr
    assert_allclose(matrix(tmp_path, "hydraulic"), [[0.5, 0.5]], 0, 1e-6)
    assert_allclose(matrix(tmp_path, "steady"), [[0.25, 0.75]], 0, 1e-4)


def test_a_producer_at_zero_rate_is_not_taken_to_respond(cli, tmp_path):
    wells = {"I": (3, 1, 1, 1), "P1": (1, 1, 1, 1), "P2": (5, 1, 1, 1), "J": (4, 1, 1, 1)}
    flood = controls({"I": 4, "J": 0}, {"P1": "BHP 5* 190", "P2": "LRAT 3* 0 1* 10"})
    analyse(cli, tmp_path, (5, 1, 1), wells, flood)
    assert_allclose(matrix(tmp_path, "hydraulic"), [[1], [1]])
    assert_allclose(matrix(tmp_path, "steady"), [[1], [np.nan]])


def test_crossflow_is_reported_and_its_tracer_is_followed_through_the_well(cli, tmp_path):
    wells = {"I": (1, 1, 1, 1), "P1": (2, 1, 1, 2), "P2": (3, 1, 2, 2)}
    flood = controls({"I": 40}, {"P1": "BHP 5* 190", "P2": "BHP 5* 185"})
    done, _ = analyse(cli, tmp_path, (3, 1, 2), wells, flood, grid="MULTZ\n6*0 /")
    crossflow = 5 / (1 / 5 + 1 / (DARCY * 100 * SIZE) + 1 / 5)
    assert_allclose(table(tmp_path, "wells", 0).crossflow_rm3_per_day, [0, crossflow, 0], 1e-5)
    assert_allclose(table(tmp_path, "pairs", 0).rate_rm3_per_day, [40 - crossflow, crossflow], 1e-5)
    assert "crosses between layers through P1" in done.stdout


def test_downtime_counts_once(cli, tmp_path):
    wells = {"I": (1, 1, 1, 1), "P": (3, 1, 1, 1)}
    flood = controls({"I": 100}, {"P": "BHP 5* 190"}) + "WEFAC\n'I' 0.5 /\n/"
    analyse(cli, tmp_path, (3, 1, 1), wells, flood)
    assert_allclose(table(tmp_path, "pairs").rate_rm3_per_day, 50, 1e-6)
    assert_allclose(table(tmp_path, "field").days_per_pvi, 12, 1e-6)


def test_a_date_with_every_well_shut_has_no_rows(cli, tmp_path):
    wells = {"I": (1, 1, 1, 1), "P": (3, 1, 1, 1)}
    flood = controls({"I": 1}, {"P": "BHP 5* 190"}) + "TSTEP\n5 /\nWELOPEN\n'*' SHUT /\n/"
    analyse(cli, tmp_path, (3, 1, 1), wells, flood)
    assert set(table(tmp_path, "connectivity").date) == {"2020-01-01"}
    assert list(table(tmp_path, "field").unswept_rm3) == pytest.approx([0, 600])


def test_results_do_not_depend_on_threads(cli, tmp_path):
    for threads in "13":
        cli("connectivity", DEMO, "-o", tmp_path / threads, "--dates=first", "--threads", threads)
    for path in (tmp_path / "1").iterdir():
        assert path.read_bytes() == (tmp_path / "3" / path.name).read_bytes()


@pytest.mark.parametrize("name", ["model6", "aquifer_ct", "fieldopt_2d2w", "spe1_2p"])
def test_public_decks_give_shares_that_sum_to_one(cli, data, tmp_path, name):
    cli("connectivity", next((data / "decks" / name).glob("*.DATA")), "-o", tmp_path)
    pairs = table(tmp_path, "pairs")
    assert_allclose(pairs.groupby(["date", "injector"]).hydraulic.sum().astype(float), 1)
    assert (table(tmp_path, "field").tracer_mass_error < 1e-10).all()


def test_a_generated_case_has_shares_that_sum_to_one(cli, tmp_path):
    case = tmp_path / "case.pgr"
    cli("generate", "--suite", "line-drive", "--cells", 200, "--seed", 1, "-o", case)
    cli("connectivity", case, "-o", tmp_path)
    for measure in ["hydraulic", "steady"]:
        assert_allclose(matrix(tmp_path, measure).sum(axis=1), [1, 1, 1])
    assert "vertex" in meshio.read(tmp_path / "connectivity.vtk").cells_dict


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--dates=2020-01-05", "such as 2020-01-11"),
        ("--measures=tracers", "no measure 'tracers'"),
        ("--horizons=-1", "horizon is -1"),
        ("--bound=0", "bound is 0"),
    ],
)
def test_a_bad_option_is_named_and_leaves_earlier_results(cli, field, option, message):
    before = (field / "connectivity.csv").read_bytes()
    assert (
        message in cli("connectivity", field / "FIELD.DATA", "-o", field, option, status=2).stderr
    )
    assert (field / "connectivity.csv").read_bytes() == before
