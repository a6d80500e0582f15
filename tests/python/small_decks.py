"""A small deck for tests to vary, and a way to run it."""

import csv
from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class SmallDeck:
    """Cells of 20 by 20 by 5 m, each with 400 m3 of pores. Text fields are added to a section."""

    size: tuple = (5, 1, 1)
    runspec: str = ""
    start: str = "1 JAN 2020"
    geometry: str | None = None
    grid: str = ""
    props: str = ""
    regions: str = ""
    solution: str = "EQUIL\n 1000 200 2000 /\n"
    summary: str = ""
    wells: tuple = (("I", 1, 1), ("P", 5, 1))
    controls: str = (
        "WCONINJE\n I WATER OPEN RATE 10 1* 400 /\n/\nWCONPROD\n P OPEN BHP 5* 190 /\n/\n"
    )
    steps: str = "TSTEP\n 4*10 /\n"

    def but(self, **changes):
        return replace(self, **changes)

    def __str__(self):
        nx, ny, nz = self.size
        n = nx * ny * nz
        blocks = f"DX\n {n}*20 /\nDY\n {n}*20 /\nDZ\n {n}*5 /\nTOPS\n {nx * ny}*1000 /\n"
        heads = "".join(f" '{name}' G {i} {j} 1* OIL /\n" for name, i, j in self.wells)
        holes = "".join(f" '{name}' 2* 1 {nz} OPEN 2* 0.2 /\n" for name, _, _ in self.wells)
        return f"""RUNSPEC
DIMENS
 {nx} {ny} {nz} /
OIL
WATER
WELLDIMS
 10 10 5 10 /
START
 {self.start} /
UNIFOUT
{self.runspec}GRID
INIT
{blocks if self.geometry is None else self.geometry}PORO
 {n}*0.2 /
PERMX
 {n}*100 /
PERMY
 {n}*100 /
PERMZ
 {n}*10 /
{self.grid}PROPS
PVTW
 200 1.02 4e-5 0.5 0 /
PVCDO
 200 1.2 1e-4 2 0 /
DENSITY
 850 1020 1 /
ROCK
 200 5e-5 /
SWOF
 0.2 0 1 0
 0.5 0.2 0.3 0
 0.8 0.7 0 0
 1.0 1 0 0 /
{self.props}REGIONS
{self.regions}SOLUTION
{self.solution}RPTRST
 BASIC=2 /
SUMMARY
FOPT
FWPT
FWIT
FPR
WOPT
/
WWPT
/
WWIT
/
WBHP
/
{self.summary}SCHEDULE
WELSPECS
{heads}/
COMPDAT
{holes}/
{self.controls}{self.steps}END
"""


def write(deck, folder, name="CASE.DATA"):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / name
    path.write_bytes(deck if isinstance(deck, bytes) else str(deck).encode())
    return path


def table(path):
    """The columns of a CSV file, as numbers where they are."""
    with path.open(newline="", encoding="utf-8") as file:
        names, *rows = csv.reader(file)
    return {
        name: np.array(column, dtype=str if name in ("DATE", "proposal") else float)
        for name, column in zip(names, zip(*rows, strict=True), strict=True)
    }


def forecast(cli, deck, folder, *options):
    """The summary vectors, with the messages under "stderr". Checks the guarantees on the way."""
    done = cli("run", write(deck, folder), *options)
    steps, summary = table(folder / "steps.csv"), table(folder / "summary.csv")
    assert steps["relative_bound"].max() <= 0.01
    assert steps["continuity_defect"].max() <= 1e-12
    assert max(steps["water_balance"].max(), steps["oil_balance"].max()) <= 1e-10
    assert all(np.isfinite(values).all() for key, values in summary.items() if key != "DATE")
    return summary | {"stderr": done.stderr}
