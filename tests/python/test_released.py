"""What earlier releases stored still opens."""

import csv
import json
import shutil

import numpy as np
import porograph as pg
import pytest
from manual import ROOT
from restarts import restart_text
from small_decks import table

RELEASED = ROOT / "tests/released"
FIRST = RELEASED / "0.1.0"
CASE = FIRST / "case.safetensors"


@pytest.mark.parametrize(
    ("network", "option"),
    [
        ("paper", "--proposal=gnn"),
        ("transfer", "--proposal=gnn"),
        ("multigrid", "--preconditioner=learned"),
        ("formula", "--preconditioner=learned"),
    ],
)
def test_the_case_runs_with_each_model(cli, tmp_path, network, option):
    model = FIRST / f"{network}.safetensors"
    cli("run", CASE, option, "--model", model, "-o", tmp_path)
    assert table(tmp_path / "summary.csv")["FOPT"][-1] == pytest.approx(7893.06, rel=1e-3)
    cli("train", CASE, "--network", network, "--start", model, "--updates=2", "-o", tmp_path / "m")


def test_training_goes_on_from_a_checkpoint(cli, tmp_path):
    shutil.copy(FIRST / "stopped.checkpoint", tmp_path)
    options = "--network=formula", "--updates=4000", "--resume", "-o", tmp_path / "stopped"
    assert "Kept update" in cli("train", CASE, *options).stdout


def test_predictions_pass_their_audit(cli, tmp_path):
    cli("audit", CASE, "--predictions", FIRST / "predictions.npz", "-o", tmp_path)
    report = json.loads((tmp_path / "audit.json").read_text())
    assert (report["version"], report["passed"]) == (1, True)


def test_connectivity_of_a_finished_run(cli, tmp_path):
    cli("connectivity", FIRST / "run/CASE.EGRID", "-o", tmp_path)
    found, stored = (
        list(csv.reader((folder / "pairs.csv").read_text().splitlines()))
        for folder in (tmp_path, FIRST)
    )
    assert [row[:3] for row in found] == [row[:3] for row in stored]
    numbers = (np.array([row[3:] for row in rows[1:]], float) for rows in (found, stored))
    assert next(numbers) == pytest.approx(next(numbers), rel=1e-4)


def assert_ends_as_it_did(run):
    stored = table(FIRST / "run/summary.csv")
    for key in ("FOPT", "FWPT", "FWIT", "WOPT:P1"):
        assert run.summary[key][-1] == pytest.approx(stored[key][-1], rel=2e-3), key


@pytest.mark.parametrize("root", [FIRST / "run/CASE", RELEASED / "state-1/CASE"])
def test_a_deck_restarts_from_stored_results(tmp_path, root):
    shutil.copy(root.with_suffix(".UNRST"), tmp_path / "BASE.UNRST")
    (tmp_path / "LATER.DATA").write_text(restart_text((FIRST / "CASE.DATA").read_text(), "BASE", 5))
    assert_ends_as_it_did(
        pg.run(tmp_path / "LATER.DATA", includes={"ROCK.INC": FIRST / "ROCK.INC"})
    )


def test_a_run_goes_on_from_a_stored_state():
    run = pg.Run(FIRST / "CASE.DATA", state=RELEASED / "state-1/CASE.state")
    assert run.days == 150
    run.finish()
    assert_ends_as_it_did(run)
