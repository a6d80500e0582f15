"""Small decks for the connectivity tests, and readers of what the command writes."""

import numpy as np
import pandas as pd

DARCY = 0.00852701731  # cP rm3 / (day bar) for each mD m.
SIZE = 10.0


def listed(values):
    return "\n".join(map(str, np.ravel(values)))


def box_deck(path, shape, wells, controls, permeability=100, grid=""):
    """Writes cubes of rock in which water and oil are equally dense and equally mobile.

    `shape` is nx, ny, nz and `wells` maps a name to i, j, k1, k2. Connection factors are 5.
    """
    count = np.prod(shape)
    perm = listed(np.broadcast_to(permeability, shape[::-1]))
    heads = "\n".join(f"'{n}' 'G' {w[0]} {w[1]} 1000 OIL /" for n, w in wells.items())
    completions = "\n".join(f"'{n}' 2* {w[2]} {w[3]} OPEN 1* 5 /" for n, w in wells.items())
    path.write_text(f"""RUNSPEC
DIMENS
{shape[0]} {shape[1]} {shape[2]} /
METRIC
OIL
WATER
TABDIMS
/
WELLDIMS
40 20 2 40 /
START
1 JAN 2020 /
UNIFOUT
GRID
INIT
DX
{count}*{SIZE} /
DY
{count}*{SIZE} /
DZ
{count}*{SIZE} /
TOPS
{shape[0] * shape[1]}*1000 /
PORO
{count}*0.2 /
PERMX
{perm} /
PERMY
{perm} /
PERMZ
{perm} /
{grid}
PROPS
DENSITY
1000 1000 1 /
PVCDO
200 1 1e-12 1 0 /
PVTW
200 1 1e-12 1 0 /
ROCK
200 1e-12 /
SWOF
0 0 1 0
1 1 0 0 /
SOLUTION
EQUIL
1000 200 2000 /
RPTRST
BASIC=2 /
SUMMARY
WVPR
/
WVIR
/
SCHEDULE
WELSPECS
{heads}
/
COMPDAT
{completions}
/
{controls}
TSTEP
2*10 /
END
""")
    return path


def controls(injectors, producers):
    """Injectors on rate, and producers on the control given, such as 'BHP 5* 190'."""
    inject = "".join(f"'{n}' WATER OPEN RATE {rate} 1* 900 /\n" for n, rate in injectors.items())
    produce = "".join(f"'{n}' OPEN {control} /\n" for n, control in producers.items())
    return f"WCONINJE\n{inject}/\nWCONPROD\n{produce}/\n"


def table(folder, name, date=None):
    rows = pd.read_csv(folder / f"{name}.csv")
    return rows if date is None else rows[rows.date == rows.date.unique()[date]]


def matrix(folder, measure, date=0, horizon=None):
    rows = table(folder, "connectivity", date)
    rows = rows[rows.measure == measure]
    if horizon is not None:
        rows = rows[rows.horizon_pvi == horizon]
    return rows.pivot(index="injector", columns="producer", values="value")
