"""porograph-flow, which other tools start in place of Flow."""

import os
import re
import shutil
import subprocess

import numpy as np
import porograph as pg
import pytest
from manual import examples
from resdata.summary import Summary
from small_flood import DECK, write_deck

EXPERIMENT = """NUM_REALIZATIONS 3
RANDOM_SEED 1
QUEUE_SYSTEM LOCAL
QUEUE_OPTION LOCAL MAX_RUNNING 1
RUNPATH runs/realization-<IENS>/iter-<ITER>
ECLBASE SMALL
DATA_FILE SMALL.DATA
GEN_KW ROCK PERM.tmpl PERM.INC prior.txt
SUMMARY FOPT
"""
READ_STORAGE = """from ert.storage import open_storage
with open_storage("storage") as storage:
    ensemble = next(iter(storage.ensembles))
    for member in range(3):
        print(ensemble.load_responses("FOPT", (member,)).sort("time")["values"][-1])
"""


@pytest.fixture
def flow(program, tmp_path):
    (tmp_path / "bin").mkdir()
    link = tmp_path / "bin/flowrun"
    link.symlink_to(program.with_name("porograph-flow"))
    return link


@pytest.mark.parametrize(
    "words",
    [
        ["SMALL.DATA"],
        ["SMALL", "--threads-per-process=2", "--linear-solver=cprw"],
        ["--version", "default", "SMALL.DATA", "--np", "1"],
    ],
)
def test_it_leaves_what_ert_looks_for(flow, tmp_path, words):
    deck = write_deck(tmp_path / "a folder")
    subprocess.run([flow, *words], cwd=deck.parent, check=True)
    log = deck.with_suffix(".PRT").read_text()
    assert re.findall(r"(?m)^\s*(Errors|Bugs)\s+(\d+)\s*$", log) == [("Errors", "0"), ("Bugs", "0")]
    oil = Summary(str(deck.with_suffix(""))).last_value("FOPT")
    assert oil == pytest.approx(pg.run(deck).summary["FOPT"][-1])


def test_a_flag_that_would_change_the_answer_is_refused(flow, tmp_path):
    command = [flow, write_deck(tmp_path), "--enable-gravity=false"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, "--enable-gravity" in done.stderr) == (2, True)


@pytest.mark.skipif(
    not os.environ.get("POROGRAPH_ERT"), reason="set POROGRAPH_ERT to the ert command"
)
def test_an_ert_experiment(flow, tmp_path):
    ert = shutil.which(os.environ["POROGRAPH_ERT"])
    (tmp_path / "SMALL.DATA").write_text(DECK)
    (tmp_path / "PERM.tmpl").write_text("PERMX\n 64*<UPPER> 64*100 /\n")
    (tmp_path / "prior.txt").write_text("UPPER LOGUNIF 20 2000\n")
    (tmp_path / "flood.ert").write_text(EXPERIMENT + examples("docs/ensembles.md")[-1].code)
    tools = os.path.dirname(ert)
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": f"{tools}:{os.environ['PATH']}"}}
    subprocess.run([ert, "ensemble_experiment", "flood.ert"], check=True, **options)

    decks = sorted(tmp_path.glob("runs/*/iter-0/SMALL.DATA"))
    assert all("Porograph" in deck.with_suffix(".PRT").read_text() for deck in decks)
    stored = subprocess.check_output(["python", "-c", READ_STORAGE], text=True, **options).split()
    assert len(set(stored)) == 3
    np.testing.assert_allclose(np.double(stored), pg.ensemble(decks).curves["FOPT"][:, -1], 1e-6)
