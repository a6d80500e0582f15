"""The Python package gives what the command line does."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import porograph as pg
import pytest
from small_flood import DECK, write_deck

matplotlib.use("agg")
ENDLESS = DECK + "TSTEP\n 9000*1 /\n"


@pytest.fixture
def deck(tmp_path):
    return write_deck(tmp_path)


def test_run_matches_the_command_line(cli, deck, tmp_path):
    cli("run", deck, "-o", tmp_path / "cli", "--tol", 1e-4)
    before = set(tmp_path.rglob("*"))
    result = pg.run(deck, tol=1e-4)
    assert set(tmp_path.rglob("*")) == before
    written = pd.read_csv(tmp_path / "cli/summary.csv")
    np.testing.assert_allclose(result.summary["FOPT"], written["FOPT"], rtol=1e-7)
    steps = pd.read_csv(tmp_path / "cli/steps.csv")
    pd.testing.assert_frame_equal(result.steps.to_pandas(), steps, check_dtype=False)
    assert result.to_pandas().index[-1] == pd.Timestamp("2025-12-27")
    assert len(result.plot("WOPR:P1", "WOPR:P2").lines) == 2
    pg.run(deck, tmp_path / "python", tol=1e-4)
    assert sorted(os.listdir(tmp_path / "python")) == sorted(os.listdir(tmp_path / "cli"))


def test_check(cli, deck):
    assert pg.check(deck)
    assert str(pg.check(deck)) == cli("check", deck).stdout
    deck.write_text(DECK.replace("METRIC", "METRIC\nPOLYMER"))
    assert pg.check(deck).refused == ["POLYMER"]


def test_stepping(deck):
    run = pg.Run(deck)
    states = [(run.days, run.saturation, len(run.summary["FOPT"])) for _ in run]
    assert [(days, rows) for days, _, rows in states] == [(60 * n, n) for n in range(1, 7)]
    assert np.all(np.diff([saturation.mean() for _, saturation, _ in states]) > 0)
    assert run.pressure.min() > 190
    assert run.ijk[-1].tolist() == [7, 7, 1]
    run.advance()
    np.testing.assert_array_equal(run.summary["FOPT"], pg.run(deck).summary["FOPT"])


def test_a_poor_proposal_costs_time_and_not_accuracy(deck):
    random = np.random.default_rng(0)
    good = pg.run(deck, tol=1e-7, proposal=lambda sample: sample.system.solve(1e-10).pressure)
    assert "user" in good.steps["proposal"]
    assert np.median(good.steps["iterations"]) == 0

    def wild(sample):
        faces = len(sample.transmissibility)
        return {"pressure": 1e9 * random.normal(size=128), "flux": random.normal(size=faces)}

    poor = pg.run(deck, tol=1e-7, proposal=wild)
    assert np.median(poor.steps["iterations"]) > 5
    with pytest.warns(UserWarning, match="not finite"):
        broken = pg.run(deck, tol=1e-7, proposal=lambda sample: np.full(128, np.nan))
    for other in (poor, broken, pg.run(deck, tol=1e-7, proposal=pg.load_model())):
        np.testing.assert_allclose(other.summary["FOPT"], good.summary["FOPT"], rtol=1e-5)
        assert other.steps["relative_bound"].max() <= 1e-7


def test_errors_are_ordinary_exceptions(deck, tmp_path):
    with pytest.raises(ValueError, match="NONE.DATA"):
        pg.run(tmp_path / "NONE.DATA")
    with pytest.raises(TypeError, match="no option 'tolerance'"):
        pg.run(deck, tolerance=0.1)
    with pytest.raises(pg.InputError, match="pressure has 2 values"):
        pg.run(deck, proposal=lambda sample: [1.0, 2.0])
    run = pg.Run(deck, proposal=lambda sample: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run.finish()
    with pytest.raises(RuntimeError, match="stopped inside a step"):
        run.advance()


@pytest.mark.parametrize("command", [pg.run, pg.ensemble])
def test_ctrl_c_stops_work_that_leaves_python_free(command, tmp_path):
    deck = write_deck(tmp_path, text=ENDLESS)
    started, heard = threading.Event(), []

    def progress(stage, fraction):
        heard.append(fraction)
        started.set()

    def interrupt():
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)

    thread = threading.Thread(target=interrupt)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        command(deck, tmp_path / "out", progress=progress, step_scale=0.01)
    thread.join()
    assert not list((tmp_path / "out").glob("*.csv"))


def test_connectivity_matches_the_command_line(cli, deck, tmp_path):
    cli("connectivity", deck, "-o", tmp_path / "cli", "--horizons", "0.5,2")
    result = pg.connectivity(deck, horizons=(0.5, 2), keep_cells=True)
    written = pd.read_csv(tmp_path / "cli/connectivity.csv")
    pd.testing.assert_frame_equal(result.to_pandas(), written, check_dtype=False)
    assert result.matrix("hydraulic").loc["I1"].sum() == pytest.approx(1)
    assert result.cells["2025-12-27"]["days_from_injector"].shape == (128,)
    assert result.plot("tracer").images


def test_generate_train_and_load(cli, tmp_path):
    cli("generate", "--suite", "mesh", "--cells", 100, "--seed", 3, "-o", tmp_path / "cli.case")
    reservoir = pg.generate("mesh", cells=100, seed=3)
    reservoir.save(tmp_path / "python.case")
    assert (tmp_path / "python.case").read_bytes() == (tmp_path / "cli.case").read_bytes()
    oil = pg.run(reservoir).summary["FOPT"]
    np.testing.assert_array_equal(oil, pg.run(tmp_path / "cli.case").summary["FOPT"])

    cli("train", "-o", tmp_path / "cli.model", "--reservoirs=3", "--cells=64", "--updates=4")
    report = pg.train(tmp_path / "python.model", reservoirs=3, cells=[64], updates=4)
    assert report.network == "transfer"
    assert (tmp_path / "python.model").read_bytes() == (tmp_path / "cli.model").read_bytes()
    sample = pg.Dataset(reservoir)[0]
    assert pg.load_model(tmp_path / "python.model")(sample)["flux"].shape == sample.flux.shape


def test_study_matches_the_command_line(cli, tmp_path):
    cli("study", "connectivity", "-o", tmp_path / "cli", "--connectivity-reservoirs", 4)
    found = pg.study("connectivity", tmp_path / "python", connectivity_reservoirs=4).to_pandas()
    written = pd.read_csv(tmp_path / "cli/results.csv")
    timed = written["metric"].str.contains("seconds|_ms|time")
    pd.testing.assert_frame_equal(found[~timed], written[~timed], check_dtype=False)


@pytest.mark.parametrize("generated", [True, False])
def test_training_data_solve_their_equations(deck, generated):
    data = pg.Dataset(pg.generate(steps=6) if generated else deck).arrays()
    start, end = data["edges"].T
    pressure = data["pressure"]
    darcy = data["conductance"] * (pressure[:, start] - pressure[:, end] + data["drive"])
    scale = np.abs(darcy).max()
    np.testing.assert_allclose(data["flux"], darcy, atol=1e-9 * scale)
    net = data["storage"] * (pressure - data["datum"]) - data["source"]
    np.add.at(net.T, start, darcy.T)
    np.add.at(net.T, end, -darcy.T)
    assert np.abs(net[~data["is_fixed"]]).max() < 1e-9 * scale
    np.testing.assert_array_equal(data["saturation"][1:], data["next_saturation"][:-1])
    assert data["node_features"].shape == (*pressure.shape, len(pg.NODE_FEATURES))
    assert data["edge_features"].shape == (*darcy.shape, len(pg.EDGE_FEATURES))


def test_the_stub_is_current(tmp_path):
    package = Path(pg.__file__).parent
    command = ["-m", "nanobind.stubgen", "-P", "-m", "porograph._core", "-i", package.parent]
    subprocess.run([sys.executable, *command, "-o", tmp_path / "new.pyi"], check=True)
    current = (tmp_path / "new.pyi").read_text() == (package / "_core.pyi").read_text()
    assert current, "run: cmake --build --preset release --target python_stub"
