"""Random controls, given to a random deck once from Python and once as keywords.

    python tests/python/steered_decks.py FOLDER [FIRST COUNT]

prints the gaps in the totals.
"""

import random
import re
import sys
import warnings
from pathlib import Path

import porograph as pg
from random_decks import RandomDeck
from restarts import gaps, tell

STEP = r"TSTEP\n[^/]*/\n"


def random_order(draw, wells):
    """The name of a well, arguments for `control`, and a keyword that says the same."""
    rows = [row for row, limit in enumerate(wells["bhp_limit"]) if limit > 0]
    if not rows:
        return None
    row = draw.choice(rows)
    name, injector = wells["name"][row], wells["injector"][row]
    flow = sum(wells[rate][row] for rate in ("injection_rate", "oil_rate", "water_rate"))
    kinds = {"water": "WRAT", "reservoir": "RESV", "bhp": "BHP", "status": None}
    kinds |= {} if injector else {"oil": "ORAT", "liquid": "LRAT"}
    kind = draw.choice(list(kinds))
    if kind == "status":
        status = draw.choice(["open", "open", "shut", "stop"])
        return name, {kind: status}, f"WELOPEN\n {name} {status.upper()} /\n/\n"
    scale = wells["bhp_limit"][row] * draw.uniform(0.97, 1.03) if kind == "bhp" else flow + 1
    value = round(scale * (1 if kind == "bhp" else draw.uniform(0.3, 1.2)), 2)
    return name, {kind: value}, f"WELTARG\n {name} {kinds[kind]} {value} /\n/\n"


def steered_gaps(seed, folder):
    draw, text = random.Random(seed), RandomDeck(seed, without=["history"]).text
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "BASE.DATA").write_text(text)
    run = pg.Run(folder / "BASE.DATA")

    def steer(step):
        order = random_order(draw, run.wells)
        if order:
            run.control(order[0], **order[1])
        run.advance()
        return (order[2] if order else "") + step[0]

    (folder / "EDITED.DATA").write_text(re.sub(STEP, steer, text))
    return gaps(run.summary, pg.run(folder / "EDITED.DATA").summary)


def main(folder, first=0, count=200):
    warnings.simplefilter("ignore")
    seeds = range(int(first), int(first) + int(count))
    tell({seed: steered_gaps(seed, Path(folder) / str(seed)) for seed in seeds})


if __name__ == "__main__":
    main(*sys.argv[1:])
