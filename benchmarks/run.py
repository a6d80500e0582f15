"""Times every feature beside its fastest peer, and prints Markdown tables."""

from __future__ import annotations

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import flow
from decks import Decks
from limits import profile
from processes import BUILD, PROGRAM, ROOT, measure

HERE = ROOT / "benchmarks"
PACKAGE = BUILD / "python/package"
SOLVERS = ["cprw", "ilu0"]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    row(*["---"] * len(names))


def column(path: Path, name: str) -> list[float]:
    with path.open() as table:
        return [float(line[name]) for line in csv.DictReader(table)]


def call(*command: object) -> None:
    environment = os.environ | {"PYTHONPATH": str(PACKAGE)}
    subprocess.run(list(map(str, command)), check=True, env=environment)


def peer_python(variable: str) -> str | None:
    if variable not in os.environ:
        print(f"Skipped: set {variable} to a Python that has this peer.")
    return os.environ.get(variable)


def forecasts(decks: Decks) -> None:
    """Whole runs beside OPM Flow, on one thread."""
    print(flow.HEADER)
    for name, deck in {"Egg": decks.egg, **decks.small}.items():
        print(flow.compare(name, deck, SOLVERS), flush=True)


def realizations(decks: Decks) -> None:
    """The same on Egg realizations that nothing was tuned on."""
    print(flow.HEADER)
    for number in (7, 23, 41, 68, 95):
        print(flow.compare(f"Egg {number}", decks.realization(number), SOLVERS), flush=True)


def darts(decks: Decks) -> None:
    """Egg beside open-DARTS, on one thread."""
    if python := peer_python("DARTS_PYTHON"):
        ours = measure([PROGRAM, "run", decks.egg, "-o", decks.scratch, "--threads", 1], 5)
        theirs = measure([python, HERE / "darts_egg.py", decks.egg.parent])
        header("Ours, s", "open-DARTS, s", "Ratio")
        row(f"{ours.seconds:.3f}", f"{theirs.seconds:.1f}", f"{theirs.seconds / ours.seconds:.0f}")


def million(decks: Decks) -> None:
    """SPE10 with uniform porosity, and its field oil beside that of a finer run."""
    runs = {
        "2 threads": ["--threads", 2],
        "1 thread": ["--threads", 1],
        "A quarter of the step, `--tol 1e-6`": ["--step-scale", 0.25, "--tol", 1e-6],
    }
    header("Run", "Seconds", "MiB", "Largest gap in field oil from the first, over its total")
    first = None
    for name, options in runs.items():
        command = [PROGRAM, "run", decks.spe10, "-o", decks.scratch, *options]
        cost = measure(command, 2 if "--threads" in options else 1)
        oil = column(decks.scratch / "summary.csv", "FOPT")
        first = first or oil
        gap = max(abs(a - b) for a, b in zip(first, oil, strict=True)) / oil[-1]
        row(name, f"{cost.seconds:.1f}", f"{cost.mebibytes:.0f}", f"{gap:.2%}")


def scaling(decks: Decks) -> None:
    """The same flood at three sizes, on every core."""
    header("Cells", "ns for each cell and step", "Bytes for each cell")
    for patterns in ((2, 1), (5, 4), (20, 10)):
        cells = patterns[0] * patterns[1] * 50_000
        cost = measure([PROGRAM, "run", decks.pattern_flood(patterns), "-o", decks.scratch])
        steps = len(set(column(decks.scratch / "steps.csv", "time_days")))
        each = 1e9 * cost.seconds / cells / steps
        row(f"{cells:,}", f"{each:.0f}", f"{2**20 * cost.mebibytes / cells:.0f}")


def pressure(decks: Decks) -> None:
    """Pressure solves beside hypre and CHOLMOD, on one thread."""
    fields = {"Egg": decks.egg, "Norne": decks.norne, "SPE10": decks.spe10}
    # On Norne hypre stalls short of the true error that a bound of 1e-6 leaves.
    tolerances = {"Egg": 1e-6, "Norne": 1e-4, "SPE10": 1e-6}
    jobs = [(name, deck, "cold", tolerances[name]) for name, deck in fields.items()]
    layers = "SPE10 layers 84-85"
    jobs += [("Egg", decks.egg, "sequence", 1e-2), (layers, decks.small[layers], "sequence", 1e-2)]
    jobs += [(name, fields[name], "balance", 1e-2) for name in ("Egg", "Norne")]
    header("Deck", "Work", "Ours, ms", "Fastest peer", "Its ms", "Ratio")
    for name, deck, work, tolerance in jobs:
        command = [BUILD / "benchmarks/bench_pressure", work, deck, str(tolerance)]
        title, ours, peer, theirs = subprocess.check_output(command, text=True).split("\t")
        ours, theirs = 1e3 * float(ours), 1e3 * float(theirs)
        row(name, title, f"{ours:.4g}", peer, f"{theirs:.4g}", f"{theirs / ours:.1f}")


def connectivity(decks: Decks) -> None:
    """One date's hydraulic matrix and steady diagnostics, and many wells beside hypre."""
    header("Deck", "Seconds", "MiB")
    for name, deck in {"Egg": decks.egg, "Norne": decks.norne, "SPE10": decks.spe10}.items():
        options = ["--dates", "first", "--measures", "hydraulic,steady"]
        cost = measure([PROGRAM, "connectivity", deck, "-o", decks.scratch, *options], 2)
        row(name, f"{cost.seconds:.2f}", f"{cost.mebibytes:.0f}")
    call(BUILD / "benchmarks/bench_many_wells", decks.egg)


def ensemble(decks: Decks) -> None:
    """All the Egg realizations."""
    call(sys.executable, HERE / "ensemble.py", decks.egg.parent, "--sample", os.cpu_count())


def python(decks: Decks) -> None:
    """What a call from Python adds."""
    call(sys.executable, HERE / "python_call.py", decks.egg, BUILD / "benchmarks/bench_forecast")


def steering(decks: Decks) -> None:
    """Steering, forking, saving and loading from Python."""
    call(sys.executable, HERE / "steering.py", decks.egg)


def network(_: Decks) -> None:
    """The paper's network beside PyTorch."""
    if python := peer_python("TORCH_PYTHON"):
        call(python, HERE / "torch_twin.py", "--threads", 1, os.cpu_count())


def features(decks: Decks) -> None:
    """Every command, through the command line and through Python, on every core."""
    sys.path.insert(0, str(PACKAGE))
    from features import rows

    header("Command", "Input", "Process, s", "Python call, s")
    for title, process, call in rows(decks):
        row(title, f"{process:.3g}", f"{call:.3g}")


def limits(decks: Decks) -> None:
    """What the core does in each cycle of the runs that gain least."""
    works = {name: (decks.small[name], False) for name in ("single_fault", "SPE10 layers 84-85")}
    works["Egg's pressure solves"] = (decks.egg, True)
    header("Work", "ms", "Instructions a cycle", "Loads and stores", "GB/s", "A plain stream")
    for name, (deck, pressure_only) in works.items():
        row(name, *profile(deck, decks.scratch, pressure_only))


def studies(decks: Decks) -> None:
    """Every experiment of the paper."""
    print(f"{measure([PROGRAM, 'study', 'all', '-o', decks.scratch]).seconds:.0f} s")


PARTS = [forecasts, realizations, darts, million, scaling, pressure, connectivity, ensemble]
PARTS += [python, steering, network, features, limits, studies]

if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public decks")
    parser.add_argument("parts", nargs="*", help=f"by default all of: {', '.join(parts)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        decks = Decks(arguments.data.resolve(), Path(scratch))
        for name in arguments.parts or parts:
            print(f"\n## {name}: {parts[name].__doc__}\n", flush=True)
            parts[name](decks)
