"""Runs that are steered, forked, saved and given other arrays, against decks that say the same."""

import copy
import io
import math
import runpy
import sys

import numpy as np
import porograph as pg
import pytest
from flow_peer import vectors
from manual import ROOT
from random_decks import RandomDeck
from restarts import gaps
from small_decks import SmallDeck, write
from small_flood import write_deck
from steered_decks import steered_gaps

pytestmark = pytest.mark.filterwarnings("ignore:.*(day |inactive|not written)")

BOX = SmallDeck(size=(6, 4, 3), wells=(("I", 1, 1), ("P", 6, 4)), steps="TSTEP\n 4*40 /\n")
CELLS = 72


def assert_same_bits(run, other):
    assert set(run.summary) == set(other.summary)
    for table, theirs in ((run.summary, other.summary), (run.steps, other.steps)):
        for key in table:
            np.testing.assert_array_equal(table[key], theirs[key], key)
    np.testing.assert_array_equal(run.pressure, other.pressure)
    np.testing.assert_array_equal(run.saturation, other.saturation)


def assert_same_totals(run, deck, folder, of="", **options):
    found = gaps(run.summary, pg.run(write(deck, folder, "EDITED.DATA"), **options).summary)
    assert max(gap for key, gap in found.items() if key.startswith(of)) < 1e-3


def assert_copies_go_on_alike(case, folder, days, **options):
    """Takes a fork and a state file on the way, with a fork that is steered elsewhere."""
    run, alone = pg.Run(case, **options), pg.Run(case, **options)
    for each in (run, alone):
        each.advance(days)
    run.save(folder / "now.state")
    model = {"proposal": options["proposal"]} if callable(options.get("proposal")) else {}
    copies = run.fork(), copy.deepcopy(run), pg.Run(case, state=folder / "now.state", **model)
    stray = run.fork()
    stray.control(stray.wells["name"][0], status="shut")
    for each in (stray, *copies, run, alone):
        each.finish()
    for each in (*copies, alone):
        assert_same_bits(each, run)
    return stray, run


@pytest.mark.parametrize("seed", range(100, 124))
def test_forks_and_reloads_of_random_decks(tmp_path, seed):
    deck = write(RandomDeck(seed).text, tmp_path)
    assert_copies_go_on_alike(deck, tmp_path, 30 * (1 + seed % 5) - 7 * (seed % 2))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"threads": 1},
        {"strict": True},
        {"tol": 1e-6},
        {"tol": 1e-6, "preconditioner": "learned"},
        {"step_scale": 0.5},
        {"proposal": "previous"},
        {"proposal": "zero"},
        {"proposal": "gnn"},
        {"proposal": lambda sample: 1.001 * sample.previous_pressure},
    ],
    ids=str,
)
def test_forks_and_reloads_with_each_method(tmp_path, options):
    stray, run = assert_copies_go_on_alike(write_deck(tmp_path), tmp_path, 100, **options)
    assert stray.summary["FOPT"][-1] != pytest.approx(run.summary["FOPT"][-1], rel=1e-3)


def test_forks_and_reloads_of_a_generated_case(tmp_path):
    case = pg.generate("control", cells=200, seed=3, steps=9)
    assert_copies_go_on_alike(case, tmp_path, 0.4 * pg.run(case).days)


def test_forks_and_reloads_of_egg(data, tmp_path):
    assert_copies_go_on_alike(data / "egg/Egg_Model_ECL.DATA", tmp_path, 1000)


@pytest.mark.parametrize("seed", [*range(20), 330])
def test_controls_are_keywords(tmp_path, seed):
    assert max(steered_gaps(seed, tmp_path).values()) < 1e-3


def test_a_control_holds_until_the_deck_sets_the_same_thing(tmp_path):
    steps = "TSTEP\n 5 /\nWELTARG\n I BHP 390 /\n/\nTSTEP\n 5 /\n"
    run = pg.Run(write(BOX.but(steps=steps + BOX.controls + "TSTEP\n 5 /\n"), tmp_path))
    run.control("I", rate=4)
    run.finish()
    assert np.diff(run.summary["FWIT"], prepend=0) == pytest.approx([20, 20, 50])


def test_a_well_changes_sides(tmp_path):
    run = pg.Run(write(BOX, tmp_path))
    run.advance()
    run.control("P", injector=True, rate=12, bhp=300)
    run.control("I", injector=False, bhp=185)
    run.finish()
    swap = "WCONINJE\n P WATER OPEN RATE 12 1* 300 /\n/\nWCONPROD\n I OPEN BHP 5* 185 /\n/\n"
    assert_same_totals(run, BOX.but(steps=f"TSTEP\n 40 /\n{swap}TSTEP\n 3*40 /\n"), tmp_path)


@pytest.mark.parametrize("units", ["METRIC", "FIELD"])
@pytest.mark.parametrize(
    ("cells", "direction", "holes"),
    [
        ([(2, 3, 0), (2, 3, 1)], "z", " N 3 4 1 2 OPEN 2* 0.3 1* 1.5 /\n"),
        (
            [(2, 3, 1), (3, 3, 1)],
            "x",
            "".join(f" N {i} 4 2 2 OPEN 2* 0.3 1* 1.5 1* X /\n" for i in (3, 4)),
        ),
    ],
)
@pytest.mark.parametrize(("of", "options"), [(("FOPT", "FWIT"), {}), ("", {"tol": 1e-4})])
def test_an_added_well_is_a_drilled_one(tmp_path, units, cells, direction, holes, of, options):
    """The deck's graph has the well all along, so the two differ by their solvers' errors."""
    deck = BOX.but(runspec=units + "\n", grid=f"NTG\n {CELLS}*0.8 /\n")
    path = write(deck, tmp_path)
    run = pg.Run(path, **options)
    run.advance()
    run.add_well("N", cells, diameter=0.3, skin=1.5, direction=direction, group="G", bhp=185)
    run.advance()
    run.save(tmp_path / "now.state")
    later = pg.run(path, state=tmp_path / "now.state")
    run.finish()
    assert_same_bits(later, run)
    assert run.summary["WOPT:N"][0] == 0 < run.summary["WOPT:N"][1]
    drill = (
        f"WELSPECS\n N G 3 4 1* OIL /\n/\nCOMPDAT\n{holes}/\nWCONPROD\n N OPEN BHP 5* 185 /\n/\n"
    )
    edited = deck.but(steps=f"TSTEP\n 40 /\n{drill}TSTEP\n 3*40 /\n")
    assert_same_totals(run, edited, tmp_path, of, **options)


def test_advancing_by_days(tmp_path):
    run = pg.Run(write(BOX, tmp_path))
    run.advance(15)
    run.control("I", rate=20)
    run.advance(days=35)
    assert run.days == 50
    run.finish()
    steps = "TSTEP\n 15 /\nWELTARG\n I WRAT 20 /\n/\nTSTEP\n 25 10 30 2*40 /\n"
    assert_same_totals(run, BOX.but(steps=steps), tmp_path)
    run.advance(10)
    assert run.summary["FWIT"][-1] == pytest.approx(15 * 10 + 155 * 20)


def test_a_steered_run_writes_its_files(tmp_path):
    run = pg.Run(write(BOX, tmp_path), tmp_path / "out")
    run.advance(50)
    run.add_well("N", [(2, 3, 0)], oil=3)
    with pytest.raises(ValueError, match="ends on day 160"):
        run.advance(500)
    run.finish()
    assert vectors(tmp_path / "out/CASE")["WOPT:N"] == pytest.approx([0, 90, 210, 330])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda run: run.control("Q", rate=1), "no well 'Q'; the run has I P"),
        (lambda run: run.control("I", rate=-1), "well I: rate is -1"),
        (lambda run: run.control("I", rate=5, bhp=math.nan), "well I: bhp is nan"),
        (lambda run: run.control("I", oil=5), "takes no oil rate"),
        (lambda run: run.control("P", rate=5, liquid=5), "given twice"),
        (lambda run: run.control("P", status="closed"), "expected open, stop or shut"),
        (lambda run: run.add_well("P", [(0, 0, 0)], bhp=1), "of that name already"),
        (lambda run: run.add_well("N", [(6, 0, 0)], bhp=1), "outside the grid"),
        (lambda run: run.add_well("N", [(1, 0, 0)]), "give a rate or a bhp"),
        (lambda run: run.add_well("N", [(1, 0, 0)], bhp=1, skin=-9), "skin too low"),
        (lambda run: run.add_well("N", [(1, 0, 0)], bhp=1, group="H"), "no group 'H'"),
        (lambda run: run.advance(-1), "cannot advance by -1"),
        (lambda run: run.advance(math.nan), "cannot advance by nan"),
        (lambda run: run.array("PERM"), "no array PERM; the run has .*PERMX"),
    ],
)
def test_a_refusal_leaves_the_run_as_it_was(tmp_path, call, message):
    run = pg.Run(write(BOX, tmp_path))
    run.advance()
    with pytest.raises(ValueError, match=message):
        call(run)
    run.finish()
    assert_same_bits(run, pg.run(tmp_path / "CASE.DATA"))


def test_state_files_that_are_refused(tmp_path):
    deck, path = write(BOX, tmp_path), tmp_path / "now.state"
    run = pg.Run(deck)
    run.advance()
    run.save(path)
    whole = path.read_bytes()
    others = {
        "transmissibilities": BOX.but(grid="MULTIPLY\n PERMX 1.001 2 2 2 2 2 2 /\n/\n"),
        "cells": BOX.but(size=(7, 4, 3)),
        "initial state": BOX.but(solution="EQUIL\n 1000 201 2000 /\n"),
        "the well P": str(BOX).replace("'P'", "'Q'").replace(" P OPEN", " Q OPEN"),
    }
    for part, other in others.items():
        with pytest.raises(ValueError, match=f"now.state is from another model.*{part}"):
            pg.Run(write(other, tmp_path, "OTHER.DATA"), state=path)
    for spoilt, message in (
        (whole[:-1], "cut short"),
        (whole[:10], "cut short"),
        (whole[:900] + bytes([whole[900] ^ 1]) + whole[901:], "damaged"),
        (whole.replace(b" 1 ", b" 2 ", 1), "version 2"),
        (str(BOX).encode(), "not a"),
    ):
        path.write_bytes(spoilt)
        with pytest.raises(ValueError, match=f"now.state: .*{message}"):
            pg.Run(deck, state=path)


def test_a_state_goes_on_under_another_schedule(tmp_path):
    run = pg.Run(write(BOX, tmp_path))
    run.advance(80)
    run.save(tmp_path / "now.state")
    longer = BOX.but(steps="TSTEP\n 2*40 /\nWELTARG\n I WRAT 15 /\n/\nTSTEP\n 2*40 /\n")
    later = pg.run(write(longer, tmp_path, "LATER.DATA"), state=tmp_path / "now.state")
    assert_same_totals(later, longer, tmp_path)


def keyword(name, values):
    return f"{name}\n" + "\n".join(map(repr, np.asarray(values).tolist())) + " /\n"


@pytest.mark.parametrize("units", ["METRIC", "FIELD"])
@pytest.mark.parametrize(
    ("name", "section", "low", "high"),
    [
        ("PERMX", "grid", 20, 500),
        ("PERMZ", "grid", 1, 50),
        ("PORO", "grid", 0.1, 0.3),
        ("NTG", "grid", 0.4, 1),
        ("MULTX", "grid", 0.05, 1),
        ("MULTPV", "grid", 0.5, 2),
        ("PORV", "edit", 100, 500),
        ("TRANY", "edit", 0.1, 3),
    ],
)
def test_arrays_are_keywords(tmp_path, units, name, section, low, high):
    values = np.random.default_rng(1).uniform(low, high, CELLS)
    if name == "TRANY":
        values.reshape(3, 4, 6)[:, -1] = 0
    deck = BOX.but(runspec=units + "\n")
    run = pg.run(write(deck, tmp_path), arrays={name: values})
    assert run.array(name) == pytest.approx(values)
    edit = "EDIT\n" * (section == "edit") + keyword(name, values)
    assert_same_totals(run, deck.but(grid=edit), tmp_path)


def test_arrays_replace_the_final_values_of_the_active_cells(tmp_path):
    grid = f"ACTNUM\n 3*1 0 {CELLS - 4}*1 /\nCOPY\n PERMX PERMY /\n/\nMULTIPLY\n PERMX 3 /\n/\n"
    path = write(BOX.but(grid=grid), tmp_path)
    run = pg.run(path)
    assert run.array("permx") == pytest.approx(np.full(CELLS - 1, 300))
    doubled = pg.run(path, arrays={"PERMX": 2 * run.array("PERMX")})
    assert doubled.array("PERMY") == pytest.approx(run.array("PERMY"))
    assert doubled.array("TRANX") == pytest.approx(2 * run.array("TRANX"))
    assert run.array("SWAT") == pytest.approx(1 - run.array("SOIL"))


def test_an_initial_state_as_arrays(tmp_path):
    water, pressure = np.linspace(0.2, 0.5, CELLS), np.linspace(200, 210, CELLS)
    run = pg.run(write(BOX, tmp_path), arrays={"SWAT": water, "PRESSURE": pressure})
    solution = keyword("SWAT", water) + keyword("PRESSURE", pressure)
    assert_same_totals(run, BOX.but(solution=solution), tmp_path)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"PERMX": np.ones(5)}, "PERMX.* 5 values.* 72"),
        ({"PERMX": np.full(CELLS, -1)}, "PERMX.* -1"),
        ({"PERMX": np.full(CELLS, np.nan)}, "PERMX.* nan"),
        ({"PORO": np.full(CELLS, 1.5)}, "PORO.* 1.5"),
        ({"SWAT": np.full(CELLS, 2)}, "SWAT.* 2"),
        ({"PERM": np.ones(CELLS)}, "PERM"),
    ],
)
def test_arrays_that_are_refused(tmp_path, arrays, message):
    with pytest.raises(ValueError, match=message):
        pg.Run(write(BOX, tmp_path), arrays=arrays)


def test_includes_from_a_file_or_from_memory(tmp_path):
    rock = keyword("PERMX", np.linspace(10, 400, CELLS))
    path = write(BOX.but(grid="INCLUDE\n 'rock/ROCK.INC' /\n"), tmp_path)
    expected = pg.run(write(BOX.but(grid=rock), tmp_path, "EDITED.DATA"))
    for other in (write(rock, tmp_path, "other.inc"), io.StringIO(rock)):
        assert_same_bits(pg.run(path, includes={"ROCK.INC": other}), expected)
    with pytest.raises(ValueError, match=r"STONE\.INC"):
        pg.run(tmp_path / "EDITED.DATA", includes={"STONE.INC": io.StringIO(rock)})


def test_the_closed_loop_example(capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["choke_by_water_cut.py"])
    names = runpy.run_path(str(ROOT / "examples/choke_by_water_cut.py"), run_name="__main__")
    steered, left = names["steered"].summary, names["left_alone"].summary
    assert steered["FWPT"][-1] < 0.9 * left["FWPT"][-1]
    assert "choked" in capsys.readouterr().out
