"""Runs and times whole processes."""

from __future__ import annotations

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("POROGRAPH_BUILD", ROOT / "build/release"))
PROGRAM = BUILD / "porograph"


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    mebibytes: float


def measure(command: Sequence[object], repeats: int = 1) -> Cost:
    """The wall time and peak memory of the fastest of some runs, which must all succeed."""
    costs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile("r") as peak:
            timed = ["/usr/bin/time", "--format=%M", f"--output={peak.name}", *map(str, command)]
            start = time.perf_counter()
            subprocess.run(timed, check=True, capture_output=True)
            costs.append(Cost(time.perf_counter() - start, int(peak.read()) / 1024))
    return min(costs)
