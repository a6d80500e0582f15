"""All 100 Egg realizations on every core, beside a sample of them in OPM Flow on the same cores.

python benchmarks/ensemble.py EGG_FOLDER [--sample 6]

Flow runs one single-threaded process on each core. Its time for the sample is scaled to 100.
"""

import argparse
import csv
import os
import shutil
import subprocess
import tarfile
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from processes import PROGRAM
from resdata.summary import Summary

DECK, VARIED = "Egg_Model_ECL.DATA", "mDARCY.INC"


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def flow_oil(egg, rock):
    folder = rock.with_suffix("")
    folder.mkdir()
    for file in [egg / DECK, *egg.glob("*.INC")]:
        shutil.copyfile(rock if file.name == VARIED else file, folder / file.name)
    command = ["flow", folder / DECK, "--linear-solver=cprw", "--threads-per-process=1"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return Summary(str(next(folder.glob("*.SMSPEC")))).last_value("FOPT")


def compare(egg, work, sample_size):
    with tarfile.open(egg / "realizations.tar.xz") as archive:
        archive.extractall(work)
    rocks = sorted(work.glob("realizations/*.INC"))
    cores = len(os.sched_getaffinity(0))
    command = [PROGRAM, "ensemble", egg / DECK, "--replace", VARIED, "--with", *rocks]
    ours, _ = timed(lambda: subprocess.run([*command, "-o", work / "out"], check=True))
    print(f"Porograph: {len(rocks)} members in {ours:.1f} s on {cores} cores")
    if sample_size == 0:
        return

    sample = rocks[:: len(rocks) // sample_size][:sample_size]
    with ThreadPoolExecutor(cores) as pool:
        seconds, oil = timed(lambda: list(pool.map(lambda rock: flow_oil(egg, rock), sample)))
    theirs = seconds * len(rocks) / len(sample)
    with open(work / "out/members.csv", newline="") as table:
        our_oil = {row["member"]: float(row["FOPT"]) for row in csv.DictReader(table)}
    gap = max(abs(our_oil[rock.stem] / total - 1) for rock, total in zip(sample, oil, strict=True))
    print(f"Flow: {len(sample)} members in {seconds:.1f} s, so {theirs:.0f} s for {len(rocks)}")
    print(f"Ratio {theirs / ours:.1f}; total oil differs by at most {gap:.2%} in the sample")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("egg", type=Path)
    parser.add_argument("--sample", type=int, default=6, help="a multiple of the cores; 0 for none")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        compare(arguments.egg, Path(work), arguments.sample)
