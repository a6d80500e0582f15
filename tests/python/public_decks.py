"""Prints a table of how far Porograph is from OPM Flow on each deck in the folders of FOLDER.

    python tests/python/public_decks.py FOLDER

The decks run unedited. Flow takes steps of at most a day; its results are kept beside each deck.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from flow_peer import PROGRAM, arrays, run_flow, vectors
from resdata.summary import Summary


def totals(stem):
    """Flow's vectors, with the totals and mean pressure that follow from what it wrote."""
    found, summary = vectors(stem), Summary(f"{stem}.SMSPEC")
    time = summary.numpy_vector("TIME")
    found["TIME"] = summary.numpy_vector("TIME", report_only=True)
    for key in [key for key in found if key[1:4] in ("OPR", "WPR", "WIR")]:
        total = np.cumsum(summary.numpy_vector(key) * np.diff(time, prepend=0))
        found.setdefault(key[:3] + "T" + key[4:], np.interp(found["TIME"], time, total))
    for kind in ("OPT", "WIT"):
        if wells := [values for key, values in found.items() if key.startswith(f"W{kind}:")]:
            found.setdefault(f"F{kind}", sum(wells))
    if "FPR" not in found and Path(f"{stem}.UNRST").exists():
        pores, count = arrays(f"{stem}.INIT", "PORV")[0], len(found["TIME"])
        pressure, water = (np.array(arrays(f"{stem}.UNRST", name)) for name in ("PRESSURE", "SWAT"))
        if len(pressure) >= count:
            found["FPR"] = np.average(pressure, 1, pores[pores > 0] * (1 - water))[-count:]
    return found


def row(deck, folder):
    done = subprocess.run([PROGRAM, "run", deck, "-o", folder], capture_output=True, check=False)
    if done.returncode != 0:
        return ["refused" if done.returncode == 2 else "failed", "", "", ""]
    stem = deck.parent / "flow_short" / deck.stem.upper()
    if not stem.parent.exists():
        run_flow(deck, stem.parent, "--solver-max-time-step-in-days=1", "--linear-solver=cprw")
    ours, theirs = vectors(next(Path(folder).glob("*.SMSPEC")).with_suffix("")), totals(stem)
    floor = 0.05 * max(ours["FLPT"][-1], ours["FWIT"][-1])

    def worst(kinds, least):
        keys = [key for key in theirs if key.split(":")[0] in kinds]
        gaps = [
            np.abs(ours[key] - theirs[key]).max() / max(theirs[key].max(), least) for key in keys
        ]
        return f"{max(gaps):.2%}" if gaps else ""

    wells = worst(["WOPT", "WWPT", "WWIT"], floor)
    return [worst(["FOPT"], 1e-9), worst(["FWIT"], 1e-9), wells, worst(["FPR"], 0)]


if __name__ == "__main__":
    print("| Deck | Field oil | Injected water | Worst well total | Field pressure |")
    print("|---|---|---|---|---|")
    for path in sorted(Path(sys.argv[1]).glob("*/*")):
        if path.suffix.upper() == ".DATA":
            with tempfile.TemporaryDirectory() as scratch:
                print("|", " | ".join([f"`{path.parent.name}`", *row(path, scratch)]), "|")
