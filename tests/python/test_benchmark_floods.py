"""The waterflood benchmarks, with default settings on both sides, against OPM Flow."""

import numpy as np
import pandas as pd
import pytest
from flow_peer import needs_flow, run_flow, vectors


@needs_flow
@pytest.mark.parametrize(
    ("deck", "field_oil_gap"),
    [("egg/Egg_Model_ECL.DATA", 0.005), ("spe10/layer1/SPE10_LAYER1.DATA", 0.02)],
)
def test_forecast_and_guarantees(cli, data, tmp_path, deck, field_oil_gap):
    cli("run", data / deck, "-o", tmp_path)
    ours = vectors(tmp_path / (data / deck).stem)
    theirs = vectors(run_flow(data / deck, tmp_path / "flow", "--linear-solver=cprw"))

    assert np.abs(ours["FOPT"] - theirs["FOPT"]).max() <= field_oil_gap * theirs["FOPT"][-1]
    days = np.diff(pd.read_csv(tmp_path / "summary.csv")["TIME"], prepend=0)
    producers = [key for key in theirs if key.startswith("WOPR:")]
    assert len(producers) == 4
    for key in producers:
        assert days @ np.abs(ours[key] - theirs[key]) <= 0.03 * days @ theirs[key]

    worst = pd.read_csv(tmp_path / "steps.csv").max()
    assert worst["relative_bound"] <= 0.01
    assert worst["continuity_defect"] <= 1e-12
    assert max(worst["water_balance"], worst["oil_balance"]) <= 1e-10
