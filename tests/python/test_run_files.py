"""The result files of `porograph run`, read by others' readers."""

import os
import re
import resource
import signal
import subprocess
import time

import numpy as np
import pytest
from flow_peer import arrays, vectors
from resdata.grid import Grid
from resdata.well import WellInfo
from small_decks import SmallDeck, forecast, table, write

BASE = SmallDeck(size=(5, 2, 2))
ENDINGS = ("DATA", "EGRID", "INIT", "PRT", "SMSPEC", "UNRST", "UNSMRY")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_a_run_writes_its_files_and_a_closing_summary(cli, tmp_path):
    printed = cli("run", write(BASE, tmp_path)).stdout
    names = {f"CASE.{ending}" for ending in ENDINGS} | {"report.html", "steps.csv", "summary.csv"}
    assert {path.name for path in tmp_path.iterdir()} == names
    columns, binary = table(tmp_path / "summary.csv"), vectors(tmp_path / "CASE")
    assert columns["DATE"].tolist() == ["2020-01-11", "2020-01-21", "2020-01-31", "2020-02-10"]
    for key, values in binary.items():
        assert values == pytest.approx(columns[key], rel=1e-6)
    oil = float(re.search(r"Oil recovered +(\S+) sm3", printed)[1])
    assert oil == pytest.approx(columns["FOPT"][-1], rel=1e-6)
    assert re.search(r"^Errors +0\nBugs +0$", (tmp_path / "CASE.PRT").read_text(), re.MULTILINE)
    header = (
        "time_days,proposal,iterations,relative_bound,continuity_defect,water_balance,oil_balance"
    )
    assert (tmp_path / "steps.csv").read_text().splitlines()[0] == header


def test_viewers_find_the_grid_and_the_wells(cli, tmp_path):
    forecast(cli, BASE, tmp_path)
    grid = Grid(str(tmp_path / "CASE.EGRID"))
    assert grid.get_xyz(ijk=(4, 1, 1)) == pytest.approx((90, 30, 1007.5))
    wells = WellInfo(grid, str(tmp_path / "CASE.UNRST"))
    assert [link.ijk() for link in wells["P"][0].globalConnections()] == [(4, 0, 0), (4, 0, 1)]


def test_restart_steps_are_those_that_the_deck_asks_for(cli, tmp_path):
    forecast(cli, BASE.but(steps="RPTRST\n BASIC=3 FREQ=2 /\nTSTEP\n 5*10 /\n"), tmp_path)
    assert np.ravel(arrays(tmp_path / "CASE.UNRST", "SEQNUM")).tolist() == [0, 2, 4]
    forecast(cli, str(BASE).replace("RPTRST\n BASIC=2 /\n", ""), tmp_path)
    assert not (tmp_path / "CASE.UNRST").exists()


def test_fluxes_through_a_section_add_up_to_the_flood(cli, tmp_path):
    result = forecast(
        cli,
        BASE.but(summary="FVIR\n", steps="RPTRST\n BASIC=2 FLORES FLOWS /\n" + BASE.steps),
        tmp_path,
    )
    flux = {
        name: arrays(tmp_path / "CASE.UNRST", f"{name}I+")[-1][2::5].sum()
        for name in ("FLROIL", "FLRWAT", "FLOOIL")
    }
    assert flux["FLROIL"] + flux["FLRWAT"] == pytest.approx(result["FVIR"][-1], rel=0.01)
    assert flux["FLROIL"] / flux["FLOOIL"] == pytest.approx(1.2, rel=0.01)


def test_parts_add_up_to_the_field(cli, tmp_path):
    deck = BASE.but(
        regions="FIPNUM\n 10*1 10*2 /\nFIPSIDE\n 5*1 15*3 /\n",
        summary="ROIP\n/\nROPT\n/\nROIP_SID\n/\nGOPT\n/\nCOPT\n P /\n/\nFOE\n",
    )
    result = forecast(cli, deck, tmp_path)
    for whole, parts in [
        ("FOIP", ["ROIP:1", "ROIP:2"]),
        ("FOIP", ["ROIP_SID:1", "ROIP_SID:3"]),
        ("FOPT", ["ROPT:1", "ROPT:2"]),
        ("FOPT", ["COPT:P:5,1,1", "COPT:P:5,1,2"]),
        ("FOPT", ["GOPT:G"]),
    ]:
        assert sum(result[part] for part in parts) == pytest.approx(result[whole])
    assert result["FOE"] == pytest.approx(result["FOPT"] / (result["FOPT"] + result["FOIP"]))


def test_vectors_that_are_not_written_are_named(cli, tmp_path):
    summary = "WTHP\n/\nFORMW\nWOPR\n NOBODY /\nBPR\n 9 9 9 /\n/\nROFT\n 1 2 /\n/\nFLPR\n"
    message = forecast(cli, BASE.but(summary=summary), tmp_path)["stderr"]
    assert "not written: WTHP FORMW WOPR:NOBODY BPR:9,9,9 ROFT\n" in message


def test_names_stay_text(cli, tmp_path):
    name = '=1,"<b>'
    deck = str(BASE).replace("'P'", f"'{name}'").replace(" P OPEN", f" '{name}' OPEN")
    assert forecast(cli, deck, tmp_path)[f"WOPT:{name}"][-1] > 0


def test_results_do_not_depend_on_threads(cli, tmp_path):
    deck = SmallDeck(size=(200, 180, 1), steps="TSTEP\n 1 /\n")
    one, two = (forecast(cli, deck, tmp_path, "--threads", count) for count in (1, 2))
    assert one["FPR"].tolist() == two["FPR"].tolist()


@pytest.mark.parametrize("size", [100, 2000, 20000])
def test_a_full_disk_leaves_earlier_results_whole(cli, tmp_path, size):
    forecast(cli, BASE, tmp_path)
    path = write(BASE.but(steps="TSTEP\n 9*10 /\n"), tmp_path)
    before = contents(tmp_path)
    limit = resource.RLIMIT_FSIZE, (size, size)
    assert (
        "cannot write"
        in cli("run", path, status=1, preexec_fn=lambda: resource.setrlimit(*limit)).stderr
    )
    assert contents(tmp_path) == before and len(list(tmp_path.iterdir())) == len(before)


def test_a_folder_that_cannot_be_written_is_named(cli, tmp_path):
    path = write(BASE, tmp_path)
    assert "cannot write" in cli("run", path, "-o", path / "below", status=1).stderr
    if os.geteuid() != 0:
        tmp_path.chmod(0o555)
        assert "Permission denied" in cli("run", path, status=1).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_earlier_results_whole(cli, program, tmp_path, stop):
    forecast(cli, BASE, tmp_path)
    path = write(
        SmallDeck(size=(60, 60, 1), steps="RPTRST\n BASIC=0 /\nTSTEP\n 40000*1 /\n"), tmp_path
    )
    before = contents(tmp_path)
    with subprocess.Popen([program, "run", path], stderr=subprocess.DEVNULL) as process:
        while not list(tmp_path.glob(".*/CASE.INIT")) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
    assert process.returncode != 0 and contents(tmp_path) == before
    forecast(cli, BASE, tmp_path)
    assert not list(tmp_path.glob(".*"))
