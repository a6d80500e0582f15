"""Connectivity from OPM Flow's result files, and from real fields."""

import os
import re
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
from boxes import matrix, table
from flow_peer import needs_flow, run_flow
from numpy.testing import assert_allclose
from resdata.resfile import ResdataFile
from resdata.summary import Summary

pytestmark = needs_flow

DEMO = Path(__file__).resolve().parents[2] / "examples/demo"
GAS = """
PVDG
100 0.012 0.015
400 0.003 0.030 /
SGOF
0   0 0.9 0
0.8 1 0   0 /
"""


def flow(deck, *options):
    return run_flow(deck, deck.parent / "flow", *options).with_suffix(".EGRID")


def demo_copy(folder, *edits):
    """The demo's first year, with edits. Its last step is short, so mid-step is about the end."""
    shutil.copytree(DEMO, folder, dirs_exist_ok=True)
    text = (folder / "DEMO.DATA").read_text().partition("1 APR 2026")[0] + "/\nEND\n"
    for old, new in [("1 OCT 2025", "31 DEC 2025"), *edits]:
        assert old in text
        text = text.replace(old, new)
    (folder / "DEMO.DATA").write_text(text)
    return folder / "DEMO.DATA"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return flow(demo_copy(tmp_path_factory.mktemp("finished")))


def test_flows_pressures_give_the_links_that_the_deck_gives(cli, finished, tmp_path):
    done = cli("connectivity", finished, "-o", tmp_path / "flow")
    assert "fluxes from the run's pressures" in done.stdout
    cli("connectivity", finished.parent.parent / "DEMO.DATA", "-o", tmp_path / "deck")
    assert set(table(tmp_path / "flow", "connectivity").date) == {"2026-01-01"}
    for measure in ["hydraulic", "steady"]:
        ours, theirs = (matrix(tmp_path / name, measure, -1) for name in ["deck", "flow"])
        assert_allclose(theirs, ours, 0, 0.02)


def test_separate_restart_files_give_what_a_unified_one_gives(cli, finished, tmp_path):
    cli("connectivity", flow(demo_copy(tmp_path, ("UNIFOUT", ""))), "-o", tmp_path / "separate")
    cli("connectivity", finished, "-o", tmp_path / "unified")
    assert not (tmp_path / "flow/DEMO.UNRST").exists()
    assert_allclose(*(matrix(tmp_path / name, "steady") for name in ["separate", "unified"]))


@pytest.mark.parametrize(("request_", "kind"), [("FLORES", "reservoir"), ("FLOWS", "surface")])
def test_stored_fluxes_are_used_and_named(cli, tmp_path, request_, kind):
    deck = demo_copy(tmp_path, ("FREQ=4", f"FREQ=4 {request_}"))
    cli("run", deck, "-o", tmp_path / "run")
    done = cli("connectivity", tmp_path / "run/DEMO.EGRID", "-o", tmp_path / "stored")
    assert f"stored {kind} fluxes" in done.stdout
    cli("connectivity", deck, "-o", tmp_path / "deck")
    for measure in ["hydraulic", "steady"]:
        ours, stored = (matrix(tmp_path / name, measure, -1) for name in ["deck", "stored"])
        assert_allclose(stored, ours, 0, 0.01)


def test_a_three_phase_deck_works_from_the_deck_and_from_flows_output(cli, tmp_path):
    deck = demo_copy(
        tmp_path,
        ("OIL\nWATER\n", "OIL\nWATER\nGAS\n"),
        ("\nSOLUTION", GAS + "\nSOLUTION"),
        ("'I1' WATER OPEN RATE 220", "'I1' GAS OPEN RATE 20000"),
        ("2010 200 2100 /", "2010 200 2100 0 1900 /"),
        ("FPR\n", "FPR\nWVPR\n/\n"),
    )
    assert "single-phase" in cli("connectivity", deck, "-o", tmp_path / "deck").stdout
    assert_allclose(matrix(tmp_path / "deck", "hydraulic").sum(axis=1), np.ones(4))

    grid = flow(deck, "--linear-solver=cprw")
    cli("connectivity", grid, "-o", tmp_path / "out")
    wells = table(tmp_path / "out", "wells").set_index("well")
    pressure = Summary(str(grid.with_suffix(""))).last_value("WBHP:I1")
    shrinkage = np.interp(pressure, [100, 400], [1 / 0.012, 1 / 0.003])
    assert wells.rate_rm3_per_day["I1"] == pytest.approx(20000 / shrinkage, rel=0.02)
    assert_allclose(wells.allocated_rm3_per_day, wells.rate_rm3_per_day, 0.1)


@pytest.mark.parametrize("kind", ["EGRID", "INIT", "UNRST"])
@pytest.mark.parametrize("kept", [None, 0, 0.02, 0.6])
def test_a_missing_or_cut_file_is_named(cli, finished, tmp_path, kind, kept):
    shutil.copytree(finished.parent, tmp_path, dirs_exist_ok=True)
    path = tmp_path / f"DEMO.{kind}"
    content = path.read_bytes()
    path.unlink()
    if kept is not None:
        path.write_bytes(content[: int(kept * len(content))])
    done = cli("connectivity", tmp_path / "DEMO.EGRID", "-o", tmp_path / "out", status=2)
    assert path.name in done.stderr


def test_tracers_match_flows_on_the_single_fault_deck(cli, data, tmp_path):
    shutil.copytree(data / "decks/single_fault", tmp_path / "deck", copy_function=shutil.copyfile)
    (tmp_path / "deck").chmod(0o755)
    (deck,) = (tmp_path / "deck").glob("*.DATA")
    theirs = Summary(str(flow(deck).with_suffix("")))
    cli("run", deck, "-o", tmp_path)
    ours = Summary(str(tmp_path / deck.stem))
    for tracer, injector in [("TR1", "I1"), ("TR2", "I2")]:
        injected = theirs.last_value(f"WTIT{tracer}:{injector}")
        for key in [f"WTIT{tracer}:{injector}", f"WTPT{tracer}:P1", f"WTPT{tracer}:P2"]:
            assert ours.last_value(key) == pytest.approx(
                theirs.last_value(key), abs=0.03 * injected
            )


def connections(egrid):
    """Transmissibilities by pair of cells, however the files divide them among their arrays."""
    grid, init = ResdataFile(str(egrid)), ResdataFile(str(egrid.with_suffix(".INIT")))
    nx, ny = grid["GRIDHEAD"][0][1], grid["GRIDHEAD"][0][2]
    active = grid["ACTNUM"][0].numpy_view()
    found = {}
    for name, stride in [("TRANX", 1), ("TRANY", nx), ("TRANZ", nx * ny)]:
        for place, value in zip(np.flatnonzero(active), init[name][0].numpy_view(), strict=True):
            if value > 0:
                found[place, place + stride * (1 + np.argmax(active[place + stride :: stride]))] = (
                    value
                )
    first, second = (grid[name][0].numpy_view() - 1 for name in ["NNC1", "NNC2"])
    for a, b, value in zip(first, second, init["TRANNNC"][0].numpy_view(), strict=True):
        found[min(a, b), max(a, b)] = found.get((min(a, b), max(a, b)), 0) + value
    return found


@pytest.mark.skipif("POROGRAPH_FIELDS" not in os.environ, reason="slow; set POROGRAPH_FIELDS=1")
@pytest.mark.parametrize(
    ("name", "deck", "schedule", "last"),
    [
        ("norne", "NORNE_ATW2013.DATA", "INCLUDE/BC0407_HIST01122006.SCH", "1 'FEB' 1998 /"),
        ("drogon", "model/DROGON-0.DATA", "include/schedule/drogon_hist.sch", "1 JUN 2018 /"),
    ],
)
def test_real_fields_work_from_the_deck_and_from_flows_output(
    cli, data, tmp_path, name, deck, schedule, last
):
    with tarfile.open(data / name / f"{name}.tar.xz") as archive:
        archive.extractall(tmp_path)
    deck, schedule = tmp_path / name / deck, tmp_path / name / schedule
    assert "single-phase" in cli("connectivity", deck, "-o", tmp_path / "deck").stdout
    # No open producer shares a compartment with Norne's F-4H.
    shares = matrix(tmp_path / "deck", "hydraulic", -1).drop("F-4H", errors="ignore")
    assert_allclose(shares.sum(axis=1), 1)

    text = schedule.read_text("latin1").partition(f" {last}")[0] + f" {last}\n/\n"
    schedule.write_text(re.sub("BASIC=4 FREQ=5", "BASIC=2", text), "latin1")
    grid = flow(deck)
    cli("connectivity", grid, "-o", tmp_path / "flow")
    # Norne's first injector, C-4H, is above a shale that seals it off from the producers.
    shares = matrix(tmp_path / "flow", "hydraulic", -1).sum(axis=1, skipna=False)
    assert_allclose(shares, [np.nan if name == "norne" else 1])

    ours, theirs = connections(tmp_path / "deck/CONNECTIVITY.EGRID"), connections(grid)
    pairs = list(ours | theirs)
    # Flow leaves out non-neighbour connections below 1e-6.
    assert_allclose([ours.get(p, 0) for p in pairs], [theirs.get(p, 0) for p in pairs], 1e-5, 1e-6)
