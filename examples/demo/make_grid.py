"""Writes GRID.INC and ROCK.INC: a faulted ridge crossed by river channels."""

import itertools
import textwrap
from pathlib import Path

import numpy as np

NX, NY, NZ = 44, 30, 5
WIDTH, THICKNESS = 30, 4


def keyword(name, values):
    runs = [(len(list(run)), value) for value, run in itertools.groupby(np.ravel(values))]
    words = [f"{count}*{value:g}" if count > 1 else f"{value:g}" for count, value in runs]
    return f"{name}\n{textwrap.fill(' '.join(words), 100)} /\n\n"


def geometry():
    y, x = WIDTH * np.mgrid[: NY + 1, : NX + 1]
    pillars = np.stack([x, y, 0 * x, x, y, 0 * x + 1], axis=-1)

    # Corners are numbered two to a cell. Each fault's throw dies out towards its tip.
    k, j, i = np.mgrid[: 2 * NZ, : 2 * NY, : 2 * NX]
    row, column = (j + 1) // 2, i // 2
    depth = 2000 + THICKNESS * ((k + 1) // 2) + 24 * (2 * row / NY - 1) ** 2
    depth += (column >= 15) * np.clip((20 - row) * 0.8, 0, 9)
    depth -= (column >= 30) * np.clip((row - 9) * 0.8, 0, 7)

    _, j, i = np.mgrid[:NZ, :NY, :NX]
    u, v = (2 * i + 1) / NX - 1, (2 * j + 1) / NY - 1
    inside = np.abs(u) ** 2.8 + np.abs(v) ** 2.8 < 0.96 + 0.13 * np.sin(5 * np.arctan2(v, u))
    return (
        keyword("COORD", pillars) + keyword("ZCORN", depth.round(1)) + keyword("ACTNUM", 1 * inside)
    )


def rock():
    random = np.random.default_rng(4)
    k, j, i = np.mgrid[:NZ, :NY, :NX]
    waves = random.normal(size=(60, 4)) * [0.25, 0.4, 0.7, 9]
    noise = sum(np.cos(a * i + b * j + c * k + phase) for a, b, c, phase in waves) / np.sqrt(30)
    sand = np.zeros(noise.shape)
    for start, slope, layer in [(3, 0.42, 2), (25, -0.12, 1), (17, -0.3, 3.5)]:
        course = start + slope * i + 2.6 * np.sin(i / 3.4 + start + 0.25 * k)
        sand = np.maximum(sand, np.exp(-(((j - course) / 1.9) ** 2) - ((k - layer) / 1.7) ** 2))
    quality = 0.6 * noise + 2.9 * sand
    permeability = np.round(90 * np.exp(quality))
    return keyword("PERMX", permeability) + keyword("PORO", (0.19 + 0.025 * quality).round(2))


for name, text in [("GRID.INC", geometry()), ("ROCK.INC", rock())]:
    Path(__file__).with_name(name).write_text(f"-- Written by make_grid.py.\n\n{text.rstrip()}\n")
