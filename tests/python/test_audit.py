"""The audit passes the truth, and catches each kind of fault by its own check."""

import json

import numpy as np
import porograph as pg
import pytest
from small_flood import write_deck


@pytest.fixture(scope="module")
def cases():
    return [pg.Dataset(pg.generate("control", cells=80, seed=seed, steps=9)) for seed in (1, 2, 3)]


@pytest.fixture
def case_file(tmp_path):
    pg.generate("control", cells=80, seed=1, steps=9).save(tmp_path / "one.case")
    return tmp_path / "one.case"


def exact(sample):
    solution = sample.system.solve(1e-12)
    return {"pressure": solution.pressure, "flux": solution.flux}


def orientation(sample):
    return np.sign(np.diff(sample.system.edges)[:, 0])


def cycle(sample):
    """A flux round one triangle of cells."""
    ways = {(start, end): edge for edge, (start, end) in enumerate(np.sort(sample.system.edges))}
    a, b, c = next((a, b, c) for a, b in ways for c in range(80) if {(b, c), (a, c)} <= ways.keys())
    flux = np.zeros(len(ways))
    flux[[ways[a, b], ways[b, c], ways[a, c]]] = 1, 1, -1
    return orientation(sample) * flux


def labels(data):
    arrays = data.arrays()
    return {
        "pressure": arrays["pressure"],
        "flux": arrays["flux"],
        "saturation": arrays["next_saturation"],
        "reverse_flux": -arrays["flux"],
        "scaled_pressure": 2 * arrays["pressure"],
    }


def test_the_reference_passes(cases, tmp_path):
    for data in cases:
        data.save_predictions(tmp_path / data.name, **labels(data))
    stored, called = pg.audit(tmp_path, cases), pg.audit(exact, cases)
    assert len(stored.report["methods"]["model"]["checks"]) == 13
    for audit in (stored, called):
        assert audit
        table = audit.to_pandas().query("method in ('model', 'reference')").set_index("check")
        assert table.drop("sign_agreement")["worst"].max() < 1e-9
    assert stored.report["methods"]["model"]["seconds"] is None
    assert all(method["seconds"] > 0 for method in called.report["methods"].values())


def test_antisymmetric_but_unbalanced(cases):
    def model(sample):
        answer = exact(sample)
        return answer | {"flux": 1.2 * answer["flux"]}

    audit = pg.audit(model, cases)
    assert "continuity" in audit.failures
    assert not {"antisymmetry", "darcy_cycle", "rate_equivariance"} & set(audit.failures)
    assert audit.mean("continuity") == pytest.approx(0.2)


def test_added_cycle(cases):
    def model(sample):
        answer, system = exact(sample), sample.system
        loop = cycle(sample)
        loop *= 0.3 * system.energy_norm(answer["flux"]) / system.energy_norm(loop)
        return answer | {"flux": answer["flux"] + loop}

    audit = pg.audit(model, cases[0])
    assert audit.failures == ["relative_bound", "darcy_cycle"]
    assert audit.mean("darcy_cycle") == pytest.approx(0.3)
    assert audit.mean("scaled_bound") == pytest.approx(0.3)
    assert audit.mean("rollout_error") > 1e-6


def test_pressure_that_ignores_the_rate(cases):
    audit = pg.audit(lambda sample: cases[0][sample.step].pressure, cases[0])
    assert audit.failures == ["rate_equivariance"]
    assert audit.mean("rate_equivariance") == pytest.approx(0.5)


def test_flux_that_does_not_turn_round(cases):
    def model(sample):
        answer = exact(sample)
        return answer | {"flux": orientation(sample) * answer["flux"]}

    audit = pg.audit(model, cases, limits={"orientation": 1e-6})
    assert audit.failures == ["orientation"]
    assert audit.mean("orientation") == pytest.approx(2)


def test_two_ways_that_disagree(cases):
    def model(sample):
        answer = exact(sample)
        return answer | {"flux": np.concatenate([answer["flux"], -0.9 * answer["flux"]])}

    audit = pg.audit(model, cases)
    assert audit.failures == ["antisymmetry"]
    assert audit.mean("antisymmetry") == pytest.approx(0.1)


def test_saturation_is_rolled_out_from_its_own_answers(cases):
    def model(sample):
        return {"pressure": exact(sample)["pressure"], "saturation": sample.saturation - 0.01}

    audit = pg.audit(model, cases[0])
    assert audit.failures == ["saturation_bounds", "mass_balance"]
    error = np.sqrt(np.mean((cases[0][-1].next_saturation - 0.14) ** 2)) / 0.7
    assert audit.mean("rollout_error") == pytest.approx(error)


def test_the_bound_holds_and_intervals_are_over_reservoirs(cases):
    audit = pg.audit(pg.load_model(), cases)
    checks = audit.report["methods"]["model"]["checks"]
    bound = checks["scaled_bound"]
    assert np.all(np.greater(bound["by_case"], checks["flux_error"]["by_case"]))
    assert min(bound["by_case"]) <= bound["ci_low"] < bound["mean"] < bound["ci_high"]
    assert bound["n"] == 3
    assert not {"antisymmetry", "rate_equivariance"} & set(audit.failures)
    assert audit.plot().lines


def test_a_deck_with_predictions_for_cells_and_faces_only(tmp_path):
    data = pg.Dataset(write_deck(tmp_path))
    truth, faces = labels(data), len(data[0].transmissibility)
    data.save_predictions(
        tmp_path / "p.npz",
        pressure=truth["pressure"][:, :128],
        flux=truth["flux"][:, :faces],
        saturation=truth["saturation"],
    )
    audit = pg.audit(tmp_path / "p.npz", data)
    assert audit, audit
    assert audit.mean("relative_bound") < 1e-8
    assert audit.mean("mass_balance") == 0 < audit.mean("mass_balance", "nothing")
    assert pg.audit(exact, data)
    assert pg.audit(pg.load_model(), data).mean("orientation") < 1


def test_command_line(cli, cases, case_file, tmp_path):
    truth, out, file = labels(cases[0]), tmp_path / "out", tmp_path / "p.npz"
    single = np.asfortranarray(truth["pressure"], np.float32)
    np.savez_compressed(file, pressure=single, edges=cases[0][0].system.edges)
    assert "passes" in cli("audit", case_file, "-p", file, "-o", out).stdout
    assert json.loads((out / "audit.json").read_text())["passed"]
    assert "Surrogate audit" in (out / "report.html").read_text()
    # A limit that is asked for by name cannot pass for want of data.
    cli("audit", case_file, "-p", file, "-o", out, "--limit", "continuity=1", status=1)

    np.savez(file, pressure=1.1 * truth["pressure"])
    assert "no array named edges" in cli("audit", case_file, "-p", file, "-o", out, status=1).stderr
    assert json.loads((out / "audit.json").read_text())["failures"] == ["relative_bound"]
    cli("audit", case_file, "-p", file, "-o", out, "--limit", "relative_bound=inf")
    cli("audit", case_file, "--model", "shipped", "-o", out, status=1)
    for limit in ("speed=1", "residual", "residual=1%", "residual=nan"):
        cli("audit", case_file, "-p", file, "-o", out, "--limit", limit, status=2)
    assert "Not a zip" in cli("audit", case_file, "-p", case_file, "-o", out, status=2).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda a: {"pressure": a["pressure"].T}, "has the shape (80, 9); expected (9, 80)"),
        (lambda a: {"flux": a["flux"] * np.nan}, "flux[0, 0] is nan"),
        (lambda a: {"pressure": a["pressure"] * 1e200}, "expected numbers within"),
        (lambda a: {"pressure": a["pressure"].astype(object)}, "has the type |O"),
        (lambda a: {"edges": a["edges"][::-1]}, "for another graph"),
        (lambda a: {"edges": a["edges"][1:]}, "another graph"),
        (lambda a: {"fluxes": a["flux"]}, "an array named 'fluxes'"),
        (lambda a: {"version": 2}, "its version is 2"),
    ],
)
def test_bad_files(cli, cases, case_file, tmp_path, change, message):
    arrays = labels(cases[0]) | {"edges": cases[0][0].system.edges}
    np.savez(tmp_path / "p.npz", **arrays | change(arrays))
    done = cli("audit", case_file, "-p", tmp_path / "p.npz", "-o", tmp_path / "out", status=2)
    assert message in done.stderr
    assert not (tmp_path / "out/audit.json").exists()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (np.zeros(3), "step 0: pressure has 3 values; expected 80"),
        (np.full(80, np.nan), r"pressure\[0\] is nan"),
        ({"pressure": np.zeros(80), "flux": np.zeros(5)}, "flux has 5 values"),
        ({"p": np.zeros(80)}, "returned 'p'"),
        (None, "returned no pressure"),
    ],
)
def test_bad_answers(cases, answer, message):
    with pytest.raises(pg.InputError, match=message):
        pg.audit(lambda sample: answer, cases)


def test_a_model_cannot_read_the_answers(cases):
    with pytest.raises(AttributeError, match="does not see the answers"):
        pg.audit(lambda sample: sample.pressure, cases)
