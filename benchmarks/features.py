"""Times each command on a small and a large input, as a process and as a call from Python."""

from __future__ import annotations

import shutil
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import porograph as pg
from decks import Decks
from processes import PROGRAM, measure

Job = tuple[str, list[object], Callable[[], object]]


def generate(cells: int, case: Path) -> None:
    pg.generate(cells=cells, steps=2).save(case)


def jobs(decks: Decks, out: Path) -> Iterator[Job]:
    """A title, the command's words and the same call. Nothing was tuned on these inputs."""
    egg, flood = decks.realization(55), decks.pattern_flood((4, 3))
    for name, deck in {"Egg 55": egg, "600,000 cells": flood}.items():
        yield f"`check` | {name}", ["check", deck], partial(pg.check, deck)
        yield f"`run` | {name}", ["run", deck, "-o", out], partial(pg.run, deck, out)
    for name, deck in {"Egg 55": egg, "Drogon": decks.drogon}.items():
        words = ["connectivity", deck, "-o", out]
        yield f"`connectivity` | {name}", words, partial(pg.connectivity, deck, out)
    for count in (2, 10):
        members = [decks.realization(50 + number) for number in range(count)]
        words = ["ensemble", *members, "-o", out]
        yield f"`ensemble` | {count} Egg members", words, partial(pg.ensemble, members, out)
    for cells in (2000, 200_000):
        case = decks.scratch / f"{cells}.case"
        words = ["generate", "--cells", cells, "--steps", 2, "-o", case]
        title = f"`generate` | {cells:,} cells"
        yield title, words, partial(generate, cells, case)
        predictions = case.with_suffix(".npz")
        data = pg.Dataset(case)
        data.save_predictions(predictions, pressure=[sample.pressure for sample in data])
        words = ["audit", case, "--predictions", predictions, "-o", out]
        yield f"`audit` | {cells:,} cells", words, partial(pg.audit, predictions, case, out)
    model = decks.scratch / "model.safetensors"
    for cells in (200, 20_000):
        options = {"reservoirs": 10, "updates": 50}
        words = ["train", "-o", model, f"--cells={cells}"]
        words += [f"--{name}={value}" for name, value in options.items()]
        title = f"`train`, 50 updates | {cells:,} cells"
        yield title, words, partial(pg.train, model, cells=[cells], **options)
    words = ["study", "connectivity", "-o", out]
    yield "`study` | `connectivity`", words, partial(pg.study, "connectivity", out)


def rows(decks: Decks) -> Iterator[tuple[str, float, float]]:
    """The seconds of the process, and of the call in a Python that is already running."""
    out = decks.scratch / "features"
    for title, words, call in jobs(decks, out):
        shutil.rmtree(out, ignore_errors=True)
        process = measure([PROGRAM, *words]).seconds
        shutil.rmtree(out, ignore_errors=True)
        with warnings.catch_warnings(action="ignore"):
            start = time.perf_counter()
            call()
            seconds = time.perf_counter() - start
        yield title, process, seconds
