"""Porograph against OPM Flow on the same decks."""

import tarfile

import numpy as np
import pytest
from flow_peer import agrees, arrays, connections, needs_flow, run_flow, short_steps, vectors
from random_decks import RandomDeck, compare
from small_decks import SmallDeck, forecast, write

pytestmark = needs_flow


def assert_same_grid(ours, theirs):
    assert connections(ours) == pytest.approx(connections(theirs), rel=1e-5)
    for name in ("PORV", "DEPTH"):
        assert arrays(f"{ours}.INIT", name)[0] == pytest.approx(
            arrays(f"{theirs}.INIT", name)[0], rel=1e-5
        )


@pytest.mark.parametrize("seed", range(6))
def test_random_decks(program, tmp_path, seed):
    assert agrees(compare(RandomDeck(seed), tmp_path, program))
    ours, theirs = tmp_path / "CASE", next(tmp_path.glob("flow*")) / "CASE"
    assert_same_grid(ours, theirs)
    for name, tolerance in (("PRESSURE", 1e-2), ("SWAT", 2e-3)):
        start = [arrays(f"{stem}.UNRST", name)[0] for stem in (ours, theirs)]
        assert start[0] == pytest.approx(start[1], abs=tolerance)


@pytest.mark.parametrize("seed", [5082, 6551, 6604])
def test_a_phase_that_does_not_flow_leaves_all_finite(cli, tmp_path, seed):
    assert forecast(cli, RandomDeck(seed).text, tmp_path)["FOPT"][-1] > 0


def test_an_aquifer_cannot_take_more_water_than_there_is(cli, tmp_path):
    forecast(cli, RandomDeck(184).text, tmp_path)
    assert 0 <= np.min(arrays(tmp_path / "CASE.UNRST", "SWAT")) < 0.01


def test_vertical_scaling_at_three_points(cli, tmp_path):
    points = "SWL 0.15", "SWCR 0.25", "SOWCR 0.3", "KRW 0.9", "KRWR 0.3", "KRO 0.8", "KRORW 0.5"
    props = "SCALECRS\n YES /\nEQUALS\n" + "".join(f" {point} /\n" for point in points) + "/\n"
    deck = SmallDeck(runspec="ENDSCALE\n/\n", props=props, steps="TSTEP\n 4*40 /\n")
    ours = forecast(cli, str(deck).replace(" 0.2 0 1 0\n", " 0.2 0 1 0\n 0.3 0 0.8 0\n"), tmp_path)
    theirs = vectors(run_flow(tmp_path / "CASE.DATA", tmp_path / "flow", *short_steps(0.5)))
    assert ours["FOPT"] == pytest.approx(theirs["FOPT"], rel=0.01)
    assert ours["WBHP:I"] - 190 == pytest.approx(theirs["WBHP:I"] - 190, rel=0.02)


def numbers(keyword, values):
    return f"{keyword}\n" + "\n".join(map(str, np.ravel(values))) + " /\n"


def broken_grid(seed, pinch):
    """Every column is faulted against its neighbours, and many cells are thin, dead or apart."""
    draw = np.random.default_rng(seed)
    nx, ny, nz = size = (5, 4, 7)
    cells = nx * ny * nz
    feet = np.array([(20.0 * i, 20.0 * j) for j in range(ny + 1) for i in range(nx + 1)])
    ends = [
        np.c_[feet + draw.uniform(-4, 4, feet.shape), np.full(len(feet), z)] for z in (990, 1050)
    ]
    nominal = draw.choice([0, 0.05, 3, 3, 3], (nz, ny, nx))
    thickness = nominal.repeat(2, 1).repeat(2, 2) * draw.uniform(0.5, 1.5, (nz, 2 * ny, 2 * nx))
    gaps = draw.choice([0] * 9 + [0.5], (nz, ny, nx)).repeat(2, 1).repeat(2, 2)
    layers = np.stack([gaps, thickness], axis=1).reshape(2 * nz, 2 * ny, 2 * nx)
    depths = (draw.uniform(1000, 1005, layers.shape[1:]) + layers.cumsum(axis=0)).round(3)
    geometry = numbers("COORD", np.hstack(ends)) + numbers("ZCORN", depths)
    grid = numbers(
        "ACTNUM", np.where(nominal == 3, draw.choice([1] * 9 + [0], nominal.shape), 1)
    ) + numbers("NTG", draw.choice([1, 1, 1, 0.5, 0.01], cells))
    for name in ("MULTX", "MULTY-", "MULTZ", "MULTZ-"):
        grid += numbers(name, draw.uniform(0.1, 2, cells))
    grid += numbers("MULTNUM", draw.integers(1, 4, cells)) + pinch
    grid += """MULTREGT\n 1 2 0.5 XYZ ALL /\n 2 3 0.1 XZ NNC /\n 3 1 0.3 XY NONNC /\n/
FAULTS\n F 2 2 1 4 1 7 X /\n G 1 5 3 3 2 5 Y- /\n/\nMULTFLT\n F 0.3 /\n G 0.2 /\n/
NNC\n 1 1 2 4 4 3 2.5 /\n 2 2 3 3 2 4 1.5 /\n 1 4 5 5 1 1 0.5 /\n/
EDIT\nMULTFLT\n F 0.5 /\n/\nEDITNNC\n 1 1 2 4 4 3 2 /\n 2 2 3 3 2 4 3 /\n 3 3 3 4 3 2 3 /\n/
MULTIPLY\n TRANX 2 1 3 1 4 1 4 /\n TRANZ 0.5 /\n PORV 2 5 5 /\n MULTZ 0.5 1 2 /\n/
EQUALS\n TRANY 7 1 2 1 2 1 7 /\n/
"""
    return SmallDeck(
        size, "GRIDOPTS\n YES 3 /\n", geometry=geometry, grid=grid, steps="TSTEP\n 0.01 /\n"
    )


PINCHES = ["", "PINCH\n/\n"]
PINCHES += [f"MINPV\n 10 /\nPINCH\n 0.1 {items} /\n" for items in ("", "NOGAP", "GAP 1* ALL ALL")]


@pytest.mark.parametrize("seed", range(len(PINCHES)))
def test_transmissibilities_of_broken_grids(cli, tmp_path, seed):
    path = write(broken_grid(seed, PINCHES[seed]), tmp_path)
    cli("run", path)
    assert_same_grid(tmp_path / "CASE", run_flow(path, tmp_path / "flow", "--enable-dry-run=true"))


@pytest.mark.parametrize(
    ("name", "deck"), [("norne", "norne/NORNE_ATW2013"), ("drogon", "drogon/model/DROGON-0")]
)
def test_transmissibilities_of_real_fields(cli, data, tmp_path, name, deck):
    with tarfile.open(data / name / f"{name}.tar.xz") as archive:
        archive.extractall(tmp_path)
    path = tmp_path / f"{deck}.DATA"
    cli("connectivity", path, "-o", tmp_path / "ours")
    ours = next((tmp_path / "ours").glob("*.EGRID")).with_suffix("")
    assert_same_grid(ours, run_flow(path, tmp_path / "flow", "--enable-dry-run=true"))


def test_summary_vectors_mean_what_they_do_in_flow(cli, tmp_path):
    flows = [kind + form for kind in ("OP", "WP", "LP", "VP", "WI", "VI") for form in "RT"]
    flows += ["WCT", "OPRH", "OPTH", "WPRH", "WIRH", "WITH", "LPRH", "WCTH"]
    summary = "".join(f"F{key}\nG{key}\n/\nW{key}\n/\n" for key in flows)
    summary += "FOIP\nFWIP\nFPRP\nFRPV\nFMWPR\nFMWIN\nWBHPH\n/\nWSTAT\n/\n"
    summary += "".join(
        f"{key}\n 1 2 /\n" for key in ("RPR", "ROIP", "RWIP", "ROPR", "ROPT", "RWIT")
    )
    summary += "".join(f"{key}\n 1 1 2 /\n/\n" for key in ("BPR", "BWSAT", "BOSAT", "BWKR", "BOKR"))
    summary += "COPR\n P /\n/\nCWPT\n P /\n/\nCWIR\n I /\n/\n"
    controls = """GRUPTREE\n G TOP /\n/\nGEFAC\n G 0.9 /\n TOP 0.8 /\n/\nWEFAC\n P 0.7 /\n/
WCONHIST\n P OPEN LRAT 6 4 4* 195 /\n/\nWCONINJH\n I WATER OPEN 7.7 205 /\n/\n"""
    deck = SmallDeck(
        (5, 2, 2),
        "REGDIMS\n 2 /\n",
        regions="FIPNUM\n 10*1 10*2 /\n",
        solution="PRESSURE\n 20*200 /\nSWAT\n 20*0.4 /\n",
        summary=summary,
        controls=controls,
        steps="TSTEP\n 10*1 /\n",
    )
    ours = forecast(cli, deck, tmp_path)
    theirs = vectors(run_flow(tmp_path / "CASE.DATA", tmp_path / "flow"))
    assert len(theirs.keys() & ours.keys()) > 100
    differing = {
        key: (ours[key][-1], values[-1])
        for key, values in theirs.items()
        if key in ours and ours[key][-1] != pytest.approx(values[-1], rel=0.02, abs=1e-6)
    }
    assert not differing
