"""What it costs to steer, fork, save and load a run from Python, beside starting it again."""

from __future__ import annotations

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import porograph as pg

SMALL = """RUNSPEC\nDIMENS\n 10 10 3 /\nOIL\nWATER\nGRID
DX\n 300*30 /\nDY\n 300*30 /\nDZ\n 300*5 /\nTOPS\n 100*2000 /
EQUALS\n PORO 0.2 /\n PERMX 200 /\n PERMY 200 /\n PERMZ 20 /\n/\nPROPS
PVTW\n 200 1.02 4e-5 0.5 0 /\nPVCDO\n 200 1.2 1e-4 2 0 /\nDENSITY\n 850 1020 /\nROCK\n 200 4e-5 /
SWOF\n 0.2 0 1 0\n 0.5 0.15 0.22 0\n 0.8 0.6 0 0 /\nSOLUTION\nEQUIL\n 2000 200 2100 /\nSCHEDULE
WELSPECS\n I G 1 1 1* WATER /\n P G 10 10 1* OIL /\n/\nCOMPDAT\n '*' 2* 1 3 OPEN 2* 0.2 /\n/
WCONINJE\n I WATER OPEN RATE 100 1* 400 /\n/\nWCONPROD\n P OPEN BHP 5* 180 /\n/
TSTEP\n 200*{days} /\n"""


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def steer(deck: Path, days: float) -> None:
    deck.write_text(SMALL.format(days=days))
    run = pg.Run(deck)

    def step() -> None:
        run.control("I", rate=90 + 20 * (round(run.days / days) % 2))
        run.advance()

    each = milliseconds(step, 200)
    solves = len(run.steps["time_days"]) / 200
    print(f"| 300 cells: a new rate, then {days:g} days in {solves:.1f} solves | {each:.3f} |")


def main(egg: Path, folder: Path) -> None:
    print("| Work | ms |\n|---|---|")
    for days in (1, 30):
        steer(folder / "SMALL.DATA", days)
    run, state = pg.Run(egg), folder / "egg.state"
    run.advance(1800)
    works: dict[str, Callable[[], object]] = {
        "`fork`": run.fork,
        "`fork`, and its first 30 days": lambda: run.fork().advance(),
        "`save`": lambda: run.save(state),
        "`Run(deck, state=...)`": lambda: pg.Run(egg, state=state),
        "the deck run again to that day": lambda: pg.Run(egg).advance(1800),
    }
    for name, work in works.items():
        print(f"| Egg on day 1,800: {name} | {milliseconds(work, 11):.2f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
