"""Runs decks in Porograph and in OPM Flow, on one thread each, and compares time and forecast."""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from processes import PROGRAM, Cost, measure
from resdata.summary import Summary

HEADER = (
    "| Deck | Ours, s | MiB | Flow, s | Its solver | Ratio | Field oil | Worst producer |\n"
    "|---|---|---|---|---|---|---|---|"
)


def run_flow(deck: Path, folder: Path, solvers: list[str]) -> tuple[Cost, str]:
    """With the fastest of the solvers, whose results are left in `folder / solver`."""
    runs: list[tuple[Cost, str]] = []
    for solver in solvers:
        patience = ["timeout", "--signal=KILL", min(runs)[0].seconds] if runs else []
        options = [f"--output-dir={folder / solver}", f"--linear-solver={solver}"]
        with suppress(subprocess.CalledProcessError):
            cost = measure([*patience, "flow", deck, "--threads-per-process=1", *options])
            runs.append((cost, solver))
    if not runs:
        raise SystemExit(f"Flow fails on {deck}")
    return min(runs)


def differences(ours: Path, theirs: Path) -> tuple[float, float]:
    """The largest gap in field oil over Flow's final total, and the worst L1 gap in oil rate."""
    mine, flow = (Summary(str(next(folder.glob("*.SMSPEC")))) for folder in (ours, theirs))
    days = np.array(mine.days)
    rows = [np.argmin(np.abs(np.array(flow.days) - day)) for day in days]
    weights = np.diff(days, prepend=0)

    def gap(key: str) -> tuple[np.ndarray, np.ndarray]:
        reference = flow.numpy_vector(key)[rows]
        return np.abs(mine.numpy_vector(key) - reference), reference

    error, total = gap("FOPT")
    rates = [gap(key) for key in flow.keys("WOPR:*")]
    worst = max(weights @ miss / (weights @ rate) for miss, rate in rates if rate.any())
    return error.max() / total[-1], worst


def compare(name: str, deck: Path, solvers: list[str]) -> str:
    """One row of the table."""
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = Path(scratch, "ours"), Path(scratch, "flow")
        mine = measure([PROGRAM, "run", deck, "-o", ours, "--threads", 1], repeats=5)
        flow, solver = run_flow(deck, theirs, solvers)
        oil, producer = differences(ours, theirs / solver)
    return (
        f"| {name} | {mine.seconds:.3f} | {mine.mebibytes:.0f} | {flow.seconds:.1f} | `{solver}` "
        f"| {flow.seconds / mine.seconds:.0f} | {oil:.2%} | {producer:.1%} |"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", nargs="+", type=Path)
    parser.add_argument("--solvers", nargs="+", default=["cprw", "ilu0"])
    arguments = parser.parse_args()
    print(HEADER)
    for path in arguments.decks:
        print(compare(path.stem, path, arguments.solvers), flush=True)
