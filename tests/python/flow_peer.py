"""Runs OPM Flow on a deck and measures how far Porograph's results are from its."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from resdata.resfile import ResdataFile
from resdata.summary import Summary

needs_flow = pytest.mark.skipif(shutil.which("flow") is None, reason="OPM Flow is not installed")

PROGRAM = os.environ.get("POROGRAPH_PROGRAM", Path(__file__).parents[2] / "build/release/porograph")
LIMITS = {"field oil": 0.02, "field injection": 0.02, "well totals": 0.03, "field pressure": 0.03}


def run_flow(deck, folder, *options):
    """Returns the stem of Flow's result files."""
    # These spare a single process the start-up of MPI's networks.
    alone = {"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self"}
    command = ["flow", deck, f"--output-dir={folder}", "--threads-per-process=1", *options]
    subprocess.run(command, env=os.environ | alone, capture_output=True, check=True, timeout=600)
    return Path(folder) / Path(deck).stem.upper()


def short_steps(days):
    return [
        f"--solver-max-time-step-in-days={days}",
        f"--initial-time-step-in-days={days / 10}",
        "--tolerance-mb=1e-8",
    ]


def vectors(stem):
    """Each summary vector at the report dates."""
    summary = Summary(f"{stem}.SMSPEC")
    return {key: summary.numpy_vector(key, report_only=True) for key in summary}


def arrays(path, name):
    """Each array of that name in a result file."""
    return [np.array(array.numpy_view()) for array in ResdataFile(str(path))[name]]


def connections(stem):
    """Transmissibility by the pair of places in the box that it joins."""
    grid, init = f"{stem}.EGRID", f"{stem}.INIT"
    nx, ny = arrays(grid, "GRIDHEAD")[0][1:3]
    flags = arrays(grid, "ACTNUM")[0]
    active = np.flatnonzero(flags)
    found = {}
    for name in ("TRANX", "TRANY", "TRANZ"):
        for cell, value in zip(active.tolist(), arrays(init, name)[0].tolist(), strict=True):
            found[cell, name] = value
    if "NNC1" in ResdataFile(grid):
        ends = (arrays(grid, "NNC1")[0].tolist(), arrays(grid, "NNC2")[0].tolist())
        for a, b, value in zip(*ends, arrays(init, "TRANNNC")[0].tolist(), strict=True):
            low, gap = min(a, b) - 1, abs(a - b)
            key = (low, {1: "TRANX", nx: "TRANY", nx * ny: "TRANZ"}.get(gap, gap))
            found[key] = found.get(key, 0.0) + value * flags[a - 1] * flags[b - 1]
    return {key: value for key, value in found.items() if value > 0}


def disagreement(ours, theirs):
    """The largest differences at any report date, as shares of Flow's largest value.

    A total that is a small part of the field's throughput is measured against 5% of that.
    """
    throughput = max(theirs["FOPT"][-1] + theirs["FWPT"][-1], theirs["FWIT"][-1], 1e-9)

    def gap(key, floor):
        return np.abs(ours[key] - theirs[key]).max() / max(np.abs(theirs[key]).max(), floor)

    totals = [key for key in theirs if key.split(":")[0] in ("WOPT", "WWPT", "WWIT")]
    return {
        "field oil": gap("FOPT", 0.05 * throughput),
        "field injection": gap("FWIT", 0.05 * throughput),
        "well totals": max(gap(key, 0.05 * throughput) for key in totals),
        "field pressure": gap("FPR", 0.0),
    }


def agrees(gaps):
    return all(gaps[name] <= limit for name, limit in LIMITS.items())
