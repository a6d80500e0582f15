"""RESTART and SKIPREST, from Porograph's restart files and from Flow's."""

import re

import numpy as np
import porograph as pg
import pytest
from flow_peer import agrees, arrays, disagreement, needs_flow, run_flow, short_steps, vectors
from random_decks import RandomDeck
from resdata.resfile import ResdataFile, openFortIO
from resdata.summary import Summary
from restarts import gaps, random_restart_gaps, restart_gaps, restart_text
from small_decks import SmallDeck, write

pytestmark = pytest.mark.filterwarnings("ignore:.*(day |inactive|not written)")

# By day 120 an aquifer has flowed, a tracer has arrived, and Q has been closed for its water cut.
EVENTFUL = SmallDeck(
    size=(6, 4, 2),
    runspec="TRACERS\n 0 1 /\nAQUDIMS\n 4* 1 10 /\n",
    props="TRACER\n A WAT /\n/\n",
    solution="EQUIL\n 1000 200 2000 /\nTBLKFA\n 48*0 /\n"
    "AQUFETP\n 1 1000 205 1e6 1e-4 2 1 /\n/\nAQUANCON\n 1 1 1 1 4 1 2 I- /\n/\n",
    summary="AAQT\n/\nFTPTA\nFTITA\nGOPT\n/\n",
    wells=(("I", 1, 1), ("P", 6, 4), ("Q", 3, 1)),
    controls="WCONINJE\n I WATER OPEN RATE 70 1* 400 /\n/\nWTRACER\n I A 1 /\n/\n"
    "WCONPROD\n P OPEN BHP 5* 190 /\n Q OPEN LRAT 3* 30 1* 150 /\n/\n"
    "WECON\n Q 2* 0.4 2* WELL /\n/\n",
    steps="TSTEP\n 40 /\n" * 6,
)


def first_run(folder, deck=EVENTFUL):
    return pg.run(write(deck, folder, "BASE.DATA"), folder / "base", report=False)


def later_deck(folder, deck=EVENTFUL, report=3, **how):
    return write(restart_text(str(deck), "base/BASE", report, **how), folder, "LATER.DATA")


@pytest.mark.parametrize("seed", range(200, 230))
def test_random_decks_go_on_to_the_same_totals(tmp_path, seed):
    assert max(random_restart_gaps(seed, tmp_path).values()) < 1e-9


@pytest.mark.parametrize("history", [True, False])
def test_totals_aquifers_tracers_and_closures_carry_over(tmp_path, history):
    whole = first_run(tmp_path).summary
    later = pg.run(later_deck(tmp_path, keep_history=history)).summary
    assert whole["WOPT:Q"][2] == whole["WOPT:Q"][-1] > 0
    for key in ("TIME", "FOPT", "GOPT:G", "AAQT:1", "FTPTA", "FTITA", "WOPT:Q"):
        assert whole[key][2] != 0
        assert later[key] == pytest.approx(whole[key][3:], rel=1e-9)


def test_a_large_file_holds_enough(tmp_path):
    """Its dates do not hold the whole state."""
    rock = np.random.default_rng(5).lognormal(5, 0.8, 14400)
    deck = SmallDeck(
        size=(60, 60, 4),
        grid="PERMX\n" + "\n".join(map(str, rock)) + " /\n",
        wells=(("I", 1, 1), ("P", 60, 60), ("Q", 20, 30)),
        controls="WCONINJE\n I WATER OPEN RATE 1500 1* 900 /\n/\n"
        "WCONPROD\n P OPEN BHP 5* 190 /\n Q OPEN LRAT 3* 500 1* 100 /\n/\n",
        steps="TSTEP\n 30 /\n" * 40,
    )
    assert max(restart_gaps(str(deck), tmp_path, 8).values()) < 1e-3
    assert (tmp_path / "base/BASE.UNRST").stat().st_size < 41 * 14400 * 14


def test_the_summary_files_join_the_earlier_ones(cli, tmp_path):
    whole = first_run(tmp_path).summary
    cli("run", later_deck(tmp_path))
    joined = Summary(str(tmp_path / "LATER"))
    assert joined.numpy_vector("FOPT") == pytest.approx(whole["FOPT"], rel=1e-6)
    assert [step[0] for step in arrays(tmp_path / "LATER.UNRST", "SEQNUM")] == [4, 5, 6]

    again = restart_text(str(EVENTFUL), "LATER", 5)
    assert pg.run(write(again, tmp_path, "AGAIN.DATA")).summary["FOPT"] == whole["FOPT"][-1:]
    cli("check", tmp_path / "LATER.DATA")
    cli("connectivity", tmp_path / "LATER.DATA", "-o", tmp_path / "links")
    cli("connectivity", tmp_path / "LATER.EGRID", "-o", tmp_path / "links")
    cli("ensemble", tmp_path / "LATER.DATA", "-o", tmp_path / "ensemble")


@pytest.mark.parametrize("history", [True, False])
def test_steering_carries_over(tmp_path, history):
    run = pg.Run(write(EVENTFUL, tmp_path, "BASE.DATA"), tmp_path / "base", report=False)
    run.advance()
    run.control("I", rate=50)
    run.add_well("N", [(2, 3, 0)], group="G", oil=5)
    run.finish()
    later = pg.run(later_deck(tmp_path, keep_history=history))
    assert max(gaps(later.summary, run.summary).values()) < 1e-3


def test_arrays_that_were_edited_in_the_file_count(tmp_path):
    first_run(tmp_path)
    path = tmp_path / "base/BASE.UNRST"
    keywords = [keyword.copy() for keyword in ResdataFile(str(path))]
    with openFortIO(str(path), 2) as file:
        for keyword in keywords:
            if keyword.name == "SWAT":
                keyword.numpy_view()[:] = 0.5
            keyword.fwrite(file)
    run = pg.Run(later_deck(tmp_path))
    assert run.saturation == pytest.approx(np.full(48, 0.5))


def test_a_changed_model_takes_pressures_and_saturations(tmp_path):
    first_run(tmp_path)
    same = pg.Run(later_deck(tmp_path))
    larger = pg.Run(later_deck(tmp_path, EVENTFUL.but(grid="MULTPV\n 48*2 /\n")))
    assert larger.pressure == pytest.approx(same.pressure)
    assert larger.array("FIPOIL") == pytest.approx(2 * same.array("FIPOIL"), rel=1e-2)


def test_restarts_that_are_refused(cli, tmp_path):
    first_run(tmp_path)
    good = later_deck(tmp_path).read_text()
    dates = "DATES\n 10 FEB 2020 /\n/\n"
    for text, message in (
        (good.replace("' 3 /", "' 9 /"), "asks for report step 9, and the file has 0, 1, 2"),
        (good.replace("base/BASE", "base/NONE"), "NONE.UNRST"),
        (good.replace("1 JAN 2020", "1 FEB 2020"), "started on 2020-01-01"),
        (good.replace("TSTEP\n 40", "TSTEP\n 50"), "SKIPREST finds no such report date"),
        (good.replace("SKIPREST", "").replace("TSTEP\n 40 /\n", dates, 1), "add SKIPREST"),
        (good.replace("PORO", "ACTNUM\n 8*1 0 39*1 /\nPORO"), "from another model"),
    ):
        done = cli("run", write(text, tmp_path, "BAD.DATA"), status=2)
        assert message in done.stderr

    stored = tmp_path / "base/BASE.UNRST"
    whole = stored.read_bytes()
    same_name = write(good.replace("base/BASE", "BASE"), tmp_path / "base", "BASE.DATA")
    assert "would replace" in cli("run", same_name, status=2).stderr
    assert stored.read_bytes() == whole
    at = [found.start() for found in re.finditer(b"POROGRPH", whole)][3] + 200
    for spoilt, message in (
        (whole[:at], "BASE.UNRST"),
        (whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :], "damaged"),
    ):
        stored.write_bytes(spoilt)
        assert message in cli("run", tmp_path / "LATER.DATA", status=2).stderr


def after_flow(folder, deck, report, **how):
    stem = run_flow(write(deck, folder, "BASE.DATA"), folder / "base", *short_steps(0.5))
    later = pg.run(later_deck(folder, deck, report, **how)).summary
    return later, {key: values[report:] for key, values in vectors(stem).items() if key in later}


@needs_flow
def test_all_carries_over_from_flow(tmp_path):
    summary, theirs = after_flow(tmp_path, EVENTFUL, 3)
    assert max(gaps(summary, theirs).values()) < 0.02
    assert summary["WOPT:Q"][0] == summary["WOPT:Q"][-1] > 0
    with pytest.raises(ValueError, match=r"well I has tracer concentrations.*SKIPREST"):
        pg.Run(later_deck(tmp_path, keep_history=False))


@needs_flow
def test_flow_files_of_one_date(tmp_path):
    deck = str(EVENTFUL.but(summary="")).replace("UNIFOUT\n", "")
    run_flow(write(deck, tmp_path, "BASE.DATA"), tmp_path / "base")
    stored = arrays(tmp_path / "base/BASE.X0003", "PRESSURE")[0]
    assert pg.Run(later_deck(tmp_path, deck)).pressure == pytest.approx(stored)


@needs_flow
@pytest.mark.parametrize("seed", range(1, 6))
def test_wells_and_groups_come_from_flows_file(tmp_path, seed):
    text = RandomDeck(seed, without=["tracer"]).text
    assert agrees(disagreement(*after_flow(tmp_path, text, seed, keep_history=False)))
