"""Decks that restart from other decks' results, and how far they end from the unbroken run.

    python tests/python/restarts.py FOLDER [FIRST COUNT]

restarts random decks halfway, and prints the gaps in their totals.
"""

import re
import sys
import warnings
from pathlib import Path

import numpy as np
import porograph as pg
from random_decks import PERIODS, RandomDeck

TOTALS = r"[FGWRCA](OPT|WPT|WIT|VPT|VIT|AQT|TPT|TIT)\w*"


def restart_text(text, root, report, keep_history=True):
    """The deck with RESTART for its SOLUTION section. Each of its report steps is a TSTEP keyword.

    It keeps the earlier schedule after SKIPREST, or else it has only what follows the restart.
    """
    head, rest = text.split("\nSOLUTION\n")
    _, rest = rest.split("SUMMARY\n")
    summary, schedule = rest.split("SCHEDULE\n")
    if not keep_history:
        schedule = re.split(r"TSTEP\n[^/]*/\n", schedule, maxsplit=report)[-1]
    return (
        f"{head}\nSOLUTION\nRESTART\n '{root}' {report} /\nRPTRST\n BASIC=2 /\nSUMMARY\n{summary}"
        f"SCHEDULE\n{'SKIPREST' * keep_history}\n{schedule}"
    )


def gaps(found, expected):
    """For each total, the largest gap over the dates of `found`, as a share of its final value.

    A total that is a small part of the field's throughput is measured against 1% of that.
    """
    floor = 0.01 * max(expected["FOPT"][-1] + expected["FWPT"][-1], expected["FWIT"][-1], 1e-9)
    return {
        key: np.abs(found[key] - expected[key][-len(found[key]) :]).max()
        / max(np.abs(expected[key]).max(), floor)
        for key in expected
        if re.fullmatch(TOTALS, key.split(":")[0])
    }


def restart_gaps(text, folder, report, **how):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "BASE.DATA").write_text(text)
    (folder / "LATER.DATA").write_text(restart_text(text, "base/BASE", report, **how))
    whole = pg.run(folder / "BASE.DATA", folder / "base", report=False)
    return gaps(pg.run(folder / "LATER.DATA").summary, whole.summary)


def random_restart_gaps(seed, folder):
    text, report = RandomDeck(seed).text, 1 + seed % (PERIODS - 1)
    return restart_gaps(text, folder, report, keep_history=seed % 2 == 0)


def tell(gaps_by_seed):
    worst = {
        seed: max((gap, key) for key, gap in found.items()) for seed, found in gaps_by_seed.items()
    }
    for seed, (gap, key) in worst.items():
        if gap > 1e-3:
            print(seed, key, f"{gap:.2%}")
    sizes = np.array([gap for gap, _ in worst.values()])
    print(f"Of {sizes.size}: {(sizes == 0).sum()} equal, {(sizes <= 1e-3).sum()} within 0.1%")
    print(f"The largest gap is {sizes.max():.1e}")


def main(folder, first=0, count=200):
    warnings.simplefilter("ignore")
    seeds = range(int(first), int(first) + int(count))
    tell({seed: random_restart_gaps(seed, Path(folder) / str(seed)) for seed in seeds})


if __name__ == "__main__":
    main(*sys.argv[1:])
