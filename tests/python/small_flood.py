"""A deck that runs in milliseconds, with its permeability in an include file."""

import numpy as np

DECK = """RUNSPEC
DIMENS
 8 8 2 /
OIL
WATER
METRIC
START
 1 JAN 2025 /
WELLDIMS
 3 2 1 3 /
UNIFOUT
GRID
DX
 128*20 /
DY
 128*20 /
DZ
 128*5 /
TOPS
 64*2000 /
PORO
 128*0.2 /
INCLUDE
 'PERM.INC' /
COPY
 PERMX PERMY /
 PERMX PERMZ /
/
PROPS
SWOF
 0.2 0 1 0
 0.5 0.2 0.25 0
 0.8 1 0 0 /
PVTW
 200 1.0 4e-5 0.5 0 /
PVCDO
 200 1.1 1e-4 2 0 /
ROCK
 200 3e-5 /
DENSITY
 850 1000 1 /
SOLUTION
EQUIL
 2000 200 3000 0 /
SUMMARY
FOPT
FOPR
SCHEDULE
WELSPECS
 I1 G 1 1 1* WATER /
 P1 G 8 8 1* OIL /
 P2 G 8 1 1* OIL /
/
COMPDAT
 I1 2* 1 2 OPEN 2* 0.2 /
 P1 2* 1 2 OPEN 2* 0.2 /
 P2 2* 1 2 OPEN 2* 0.2 /
/
WCONINJE
 I1 WATER OPEN RATE 100 1* 400 /
/
WCONPROD
 'P*' OPEN BHP 5* 190 /
/
TSTEP
 6*60 /
"""


def write_rock(path, seed):
    values = np.random.default_rng(seed).lognormal(5, 1, 128)
    path.write_text("PERMX\n" + "\n".join(f"{value:.1f}" for value in values) + "\n/\n")
    return path


def write_deck(folder, seed=0, text=DECK):
    folder.mkdir(parents=True, exist_ok=True)
    write_rock(folder / "PERM.INC", seed)
    (folder / "SMALL.DATA").write_text(text)
    return folder / "SMALL.DATA"
