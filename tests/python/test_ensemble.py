"""Ensembles against separate runs and NumPy's percentiles."""

import os
import signal

import numpy as np
import pandas as pd
import porograph as pg
import pytest
from distributed import Client, LocalCluster
from small_flood import DECK, write_deck, write_rock


@pytest.fixture
def deck(tmp_path):
    return write_deck(tmp_path / "base")


@pytest.fixture
def rocks(tmp_path):
    return [write_rock(tmp_path / f"ROCK{seed}.INC", seed) for seed in range(1, 6)]


@pytest.fixture
def decks(tmp_path):
    return [write_deck(tmp_path / f"realization-{seed}", seed) for seed in range(1, 6)]


def test_percentiles_and_links(deck, rocks, decks):
    result = pg.ensemble(deck, includes={"PERM.INC": rocks})
    oil = np.array([pg.run(one).summary["FOPT"] for one in decks])
    np.testing.assert_array_equal(result.curves["FOPT"], oil)
    found = [curve["FOPT"] for curve in (result.p90, result.p50, result.p10)]
    np.testing.assert_allclose(found, np.percentile(oil, [10, 50, 90], axis=0))
    assert result.names == [rock.stem for rock in rocks]
    assert result.to_pandas().loc["FOPT"]["p10"].tolist() == result.p10["FOPT"].tolist()
    assert result.plot().collections

    links = result.links.to_pandas().set_index(["measure", "injector", "producer"])
    separate = [pg.connectivity(one) for one in decks]
    for measure in ("steady", "hydraulic"):
        shares = [one.matrix(measure).loc["I1", "P2"] for one in separate]
        spread = links.loc[measure, "I1", "P2"][["min", "p90", "p50", "p10", "max"]]
        np.testing.assert_allclose(spread, np.percentile(shares, [0, 10, 50, 90, 100]), atol=0.01)


def test_command_line_gives_the_same_by_decks_or_includes(cli, deck, rocks, decks, tmp_path):
    done = cli("ensemble", *decks, "-o", tmp_path / "a", "--threads", 1, "--member-files")
    assert "P90 is the low case" in done.stdout
    cli("ensemble", deck, "--replace", "PERM.INC", "--with", *rocks, "-o", tmp_path / "b")
    for name in ("percentiles.csv", "links.csv"):
        assert (tmp_path / "a" / name).read_text() == (tmp_path / "b" / name).read_text()
    members = pd.read_csv(tmp_path / "a/members.csv").set_index("member")
    alone = pd.read_csv(tmp_path / "a/members/realization-3/SMALL/summary.csv")
    assert members.loc["realization-3/SMALL", "FOPT"] == pytest.approx(alone["FOPT"].iloc[-1])


def test_a_failed_member_is_reported_and_tried_again(cli, deck, rocks, tmp_path):
    command = ("ensemble", deck, "--replace", "PERM.INC", "--with", *rocks, "-o", tmp_path / "out")
    rocks[1].write_text("PERMX\n 128*-5 /\n")
    done = cli(*command, status=1)
    assert "ROCK2 failed" in done.stderr
    assert "4 of 5 members finished" in done.stdout
    members = pd.read_csv(tmp_path / "out/members.csv")
    assert members["status"].tolist() == ["done", "failed", "done", "done", "done"]
    assert set(pd.read_csv(tmp_path / "out/percentiles.csv")["n"]) == {4}
    write_rock(rocks[1], 2)
    assert "5 of 5 members finished, 4 of them in an earlier run" in cli(*command).stdout


def test_a_rerun_notices_every_change(deck, rocks, tmp_path):
    def run(**options):
        return pg.ensemble(deck, tmp_path / "out", includes={"PERM.INC": rocks}, **options)

    first, again = run(), run()
    assert (first.reused, again.reused) == (0, 5)
    pd.testing.assert_frame_equal(first.to_pandas(), again.to_pandas(), check_exact=True)

    times = rocks[0].stat()
    write_rock(rocks[0], 99)
    os.utime(rocks[0], ns=(times.st_atime_ns, times.st_mtime_ns))
    assert run().reused == 4
    stored = tmp_path / "out/members/ROCK3/result.cbor"
    stored.write_bytes(stored.read_bytes()[:-9])
    assert run().reused == 4
    deck.write_text(DECK.replace("RATE 100", "RATE 120"))
    assert run().reused == 0
    assert run(tol=1e-3).reused == 0


def test_members_are_compared_by_date(decks):
    decks[0].write_text(DECK.replace("6*60", "3*120"))
    with pytest.warns(UserWarning, match="only 3 of the 6 report dates"):
        result = pg.ensemble(decks)
    np.testing.assert_array_equal(result.curves["FOPT"][1], pg.run(decks[1]).summary["FOPT"][1::2])


def test_bad_requests_leave_earlier_results(cli, deck, rocks, decks, tmp_path):
    out = tmp_path / "out"
    cli("ensemble", *decks, "-o", out)
    before = (out / "percentiles.csv").read_text()
    decks[1].write_text(DECK.replace("METRIC", "FIELD"))
    for arguments, message in [
        ((deck, deck), "listed twice"),
        ((deck, "--with", *rocks), "go together"),
        ((deck, "--replace", "PORO.INC", "--with", *rocks), "PORO.INC"),
        ((*decks, "--replace", "PERM.INC", "--with", *rocks), "vary one deck"),
        ((deck, "--tol", 5), "tolerance"),
        (decks, "FIELD units"),
    ]:
        assert message in cli("ensemble", *arguments, "-o", out, status=2).stderr
    assert (out / "percentiles.csv").read_text() == before


def test_dask_survives_a_killed_worker(tmp_path):
    deck = write_deck(tmp_path, text=DECK.replace("6*60", "300*2"))
    rocks = [write_rock(tmp_path / f"ROCK{seed}.INC", seed) for seed in range(24)]
    local = pg.ensemble(deck, includes={"PERM.INC": rocks})
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        victim, pid = next(iter(client.run(os.getpid).items()))
        held = []

        def kill_one(stage, fraction):
            if not held and 0 < fraction < 1:
                held.extend(client.processing([victim])[victim])
                if held:
                    os.kill(pid, signal.SIGKILL)

        spread = pg.ensemble(
            deck, tmp_path / "out", includes={"PERM.INC": rocks}, client=client, progress=kill_one
        )
        again = pg.ensemble(deck, tmp_path / "out", includes={"PERM.INC": rocks}, client=client)
    assert held, "the worker had members to run when it was killed"
    assert not spread.failed
    pd.testing.assert_frame_equal(spread.to_pandas(), local.to_pandas(), check_exact=True)
    np.testing.assert_array_equal(spread.link_shares, local.link_shares)
    assert again.reused == 24
