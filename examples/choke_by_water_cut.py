"""Chokes each producer while its water cut is high, and compares with a run that is left alone.

python examples/choke_by_water_cut.py [CASE.DATA]
"""

import sys
from pathlib import Path

import porograph as pg

MOST_WATER_CUT = 0.8
CHOKE = 0.7  # The share of its liquid rate that a wet producer keeps, at each date.

steered = pg.Run(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent / "demo/DEMO.DATA")
left_alone = steered.fork()
left_alone.finish()

for now in steered:
    wells = now.wells
    liquid = wells["oil_rate"] + wells["water_rate"]
    for name, cut, rate in zip(wells["name"], wells["water_cut"], liquid, strict=True):
        if cut > MOST_WATER_CUT:
            now.control(name, liquid=CHOKE * rate)

for label, run in (("left alone", left_alone), ("choked", steered)):
    oil, water = (run.summary[key][-1] for key in ("FOPT", "FWPT"))
    print(f"{label:>10}: {oil:9.0f} oil, {water:9.0f} water, in {run.summary.units['FOPT']}")
