"""How near a run comes to one core's limits: counts from Valgrind, over times taken without it."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from processes import BUILD, PROGRAM, measure

LINE = 64
PRESSURE = ["porograph::PressureSolver::solve(*", "porograph::HistoryProposer::propose(*"]


def counts(command: Sequence[object], scratch: Path, functions: Sequence[str]) -> dict[str, int]:
    """Events inside those functions, or else everywhere. The last cache is the core's own."""
    size = int(subprocess.check_output(["getconf", "LEVEL2_CACHE_SIZE"]))
    out = scratch / "callgrind.out"
    options = ["--tool=callgrind", "--cache-sim=yes", f"--LL={size},8,{LINE}"]
    options += [f"--callgrind-out-file={out}", *(f"--toggle-collect={name}" for name in functions)]
    subprocess.run(["valgrind", *options, *map(str, command)], check=True, capture_output=True)
    lines = dict(re.findall(r"^(events|totals): (.*)", out.read_text(), re.MULTILINE))
    return dict(zip(lines["events"].split(), map(int, lines["totals"].split()), strict=False))


def profile(deck: Path, scratch: Path, pressure_only: bool) -> list[str]:
    command = [PROGRAM, "run", deck, "-o", scratch / "limits", "--threads", 1]
    cost = measure(command, 5)
    seconds = cost.seconds
    if pressure_only:
        printed = next((scratch / "limits").glob(f"{deck.stem}.PRT")).read_text()
        seconds = float(re.search(r"pressure ([\d.]+), transport", printed)[1])
    limits = [BUILD / "benchmarks/bench_limits", str(round(cost.mebibytes))]
    gigahertz, stream = map(float, subprocess.check_output(limits).split())

    events = counts(command, scratch, PRESSURE if pressure_only else [])
    cycles = 1e9 * gigahertz * seconds
    traffic = 1e-9 * LINE * (events["DLmr"] + events["DLmw"]) / seconds
    accesses = events["Dr"] + events["Dw"]
    per_cycle = [f"{count / cycles:.1f}" for count in (events["Ir"], accesses)]
    return [f"{1e3 * seconds:.0f}", *per_cycle, f"{traffic:.0f}", f"{stream:.0f}"]
