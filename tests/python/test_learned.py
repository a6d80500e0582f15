"""The learned methods from the command line."""

import csv

import pytest


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def case(cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("learned") / "one.case"
    cli("generate", "--suite", "multiwell", "--cells", 1200, "--seed", 1, "-o", path)
    return path


@pytest.mark.parametrize(
    ("network", "option"),
    [("transfer", "--proposal=gnn"), ("multigrid", "--preconditioner=learned")],
)
def test_a_fine_tuned_model_gives_the_same_forecast(cli, case, tmp_path, network, option):
    model = tmp_path / "model"
    cli("train", case, "--network", network, "--start=shipped", "--updates=5", "-o", model)
    cli("run", case, "--tol=1e-7", "-o", tmp_path / "plain", "--preconditioner=classical")
    cli("run", case, "--tol=1e-7", "-o", tmp_path / "learned", option, "--model", model)
    plain, learned = (rows(tmp_path / name / "summary.csv")[-1] for name in ("plain", "learned"))
    assert float(learned["FOPT"]) == pytest.approx(float(plain["FOPT"]), rel=1e-5)
    assert all(float(row["relative_bound"]) <= 1e-7 for row in rows(tmp_path / "learned/steps.csv"))
    unused = cli("run", case, "-o", tmp_path / "unused", "--model", model, status=2)
    assert option.replace("=", " ") in unused.stderr


def test_options_of_another_network_are_refused(cli, tmp_path):
    done = cli("train", "--network=multigrid", "--members=2", "-o", tmp_path / "model", status=2)
    assert "--members" in done.stderr


def test_study_sets_each_method_beside_its_control(cli, case, tmp_path):
    cli("study", "learned", case, "-o", tmp_path, "--reservoirs=2", "--large-cells=4000")
    found = {(r["case"], r["method"], r["metric"]): r for r in rows(tmp_path / "results.csv")}

    def value(*key):
        return float(found[key]["value"])

    deck = "one (1200 cells)"
    assert value(deck, "network", "flux_error") < 0.5 * value(deck, "1 classical", "flux_error")
    assert value(f"{deck}, tolerance 1e-06", "learned", "iterations_reduction") > 0.25
    assert value("50% kept", "true error", "risk") <= value("50% kept", "bound", "risk")
    assert value("100% kept", "spread", "risk") == pytest.approx(
        value("100% kept", "bound", "risk")
    )
    assert found["fields of 160 cells", "network", "flux_error"]["ci_high"]


def test_learned_multigrid_saves_iterations_on_egg(cli, data, tmp_path):
    def iterations(preconditioner):
        out = tmp_path / preconditioner
        deck = data / "egg/Egg_Model_ECL.DATA"
        cli("run", deck, "--tol=1e-6", "--preconditioner", preconditioner, "-o", out)
        return sum(int(row["iterations"]) for row in rows(out / "steps.csv"))

    assert iterations("learned") < 0.75 * iterations("classical")
