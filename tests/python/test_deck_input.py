"""Decks as people save them, and decks that must be refused."""

import random
import re
import resource
import struct
import subprocess
from pathlib import Path

import pytest
from random_decks import RandomDeck
from small_decks import SmallDeck, forecast, write

BASE = SmallDeck(size=(5, 2, 2))
TEXT = str(BASE)


def edited(old, new):
    assert old in TEXT
    return TEXT.replace(old, new, 1)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def under_two_gigabytes():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


@pytest.fixture(scope="module")
def clean(cli, tmp_path_factory):
    return forecast(cli, TEXT, tmp_path_factory.mktemp("clean"))["FOPT"].tolist()


GEOMETRY = "DX\n 20*20 /\nDY\n 20*20 /\nDZ\n 20*5 /\nTOPS\n 10*1000 /\n"
SAME_DECKS = {
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + TEXT,
    "tabs": TEXT.replace(" ", "\t"),
    "no-break spaces": TEXT.replace(" ", "\u00a0"),
    "lower case": TEXT.lower(),
    "indented": TEXT.replace("\n", "  \n\n   "),
    "latin-1 comments": TEXT.replace("\n", " -- l'\xe9t\xe9 / \xd8\n").encode("latin-1"),
    "remarks": TEXT.replace("/\n", "/ it's 1/2\n").replace("PROPS\n", "PROPS =====\n"),
    "commas": edited("0.5 0.2 0.3 0", "0.5, 0.2, 0.3, 0"),
    "fortran numbers": edited("20*0.2", "10*2.0D-1 10*+.2"),
    "no end": edited("\nEND\n", ""),
    "text after end": TEXT + "anything\n\x1a",
    "stray slashes": edited("PROPS\n", "/\nPROPS\n/\n"),
    "skipped": edited("PROPS\n", "SKIP\nPORO\n 9 /\nENDSKIP\nPROPS\n"),
    "title": edited("OIL\n", "TITLE\nIt's a 1/4 five-spot\nOIL\n"),
    "sizes by equals": edited(
        GEOMETRY, "EQUALS\n DX 20 /\n DY 20 /\n DZ 5 /\n TOPS 1000 4* 1 1 /\n/\n"
    ),
    "sizes by box": edited(
        "DZ\n 20*5 /", "BOX\n 4* 2 2 /\nDZ\n 10*5 /\nBOX\n 4* 1 1 /\nDZ\n 10*5 /\nENDBOX"
    ),
    "sizes by vector": edited("DX\n 20*20 /", "DXV\n 5*20 /"),
}


@pytest.mark.parametrize("kind", SAME_DECKS)
def test_the_way_a_deck_is_saved_changes_nothing(cli, tmp_path, clean, kind):
    assert forecast(cli, SAME_DECKS[kind], tmp_path)["FOPT"].tolist() == clean


@pytest.mark.parametrize(
    "include",
    [
        "INCLUDE\n 'my rock/Poro.inc' /",
        "INCLUDE\n '.\\my rock\\Poro.inc' /",
        "INCLUDE\n 'MY ROCK/PORO.INC'\n/",
        "PATHS\n 'R' 'my rock' /\n/\nINCLUDE\n '$R/Poro.inc' /",
        "INCLUDE\n other/outer.inc /",
        "IMPORT\n 'other/poro.bin' /",
    ],
)
def test_included_files(cli, tmp_path, clean, include):
    folder = tmp_path / "a folder"
    write(b"\xef\xbb\xbfPORO\r\n 20*0.2 /", folder / "my rock", "Poro.inc")
    write("INCLUDE\n 'my rock/Poro.inc' /\nENDINC\nnot read", folder / "other", "outer.inc")
    binary = struct.pack(">i8si4sii20di", 16, b"PORO    ", 20, b"DOUB", 16, 160, *[0.2] * 20, 160)
    write(binary, folder / "other", "poro.bin")
    assert forecast(cli, edited("PORO\n 20*0.2 /", include), folder)["FOPT"].tolist() == clean


BAD_DECKS = [
    (edited("20*0.2", "6*0.2 20 13*0.2"), r"PORO is 20 in cell \(2, 2, 1\).*percentages"),
    (edited("20*0.2", "-0.2 19*0.2"), r"PORO is -0.2 in cell \(1, 1, 1\)"),
    (edited("20*0.2", "19*0.2 NaN"), r"PORO is 'NaN' in cell \(5, 2, 2\)"),
    (edited("20*0.2", "19*0.2"), "PORO has 19 values; expected 20"),
    (edited("20*0.2", "20*0,2"), "PORO has more.*decimal comma"),
    (edited("20*0.2 /", "20*0.2"), "PORO has more.*PERMX.*/ missing"),
    (edited("20*0.2", "20*0"), "no cell has pore volume"),
    (edited("PORO\n", "PORO "), "data of PORO must start on the line after"),
    (edited("PORO\n 20*0.2 /\n", ""), "no PORO"),
    (edited("20*100", "10*100 -5 9*100"), r"PERMX is -5 in cell \(1, 1, 2\)"),
    (edited("20*100", "19*100 1e999"), r"PERMX is '1e999' in cell \(5, 2, 2\)"),
    (edited("PERMZ\n 20*10", "EQUALS\n PERMZ 10 1 4 /\n"), r"PERMZ"),
    (edited("20*5", "19*5 -5"), r"DZ is -5 in cell \(5, 2, 2\)"),
    (BASE.but(grid="MULTIPLY\n PORO 6 2 2 1 1 1 1 /\n/\n"), r"PORO is 1.2 in cell \(2, 1, 1\)"),
    (BASE.but(grid="MULTZ\n 20*-1 /\n"), r"MULTZ is -1 in cell \(1, 1, 1\)"),
    (BASE.but(grid="BOX\n 1 6 1 1 1 1 /\n"), r"BOX has a box.*grid ends at \(5, 2, 2\)"),
    (BASE.but(grid="EQUALS\n PORO 0.1 1 9 /\n/\n"), "EQUALS has a box"),
    (BASE.but(grid="ACTNUM\n 20*0 /\n"), "no active cell"),
    (BASE.but(grid="MULTFLT\n F 0.1 /\n/\n"), "MULTFLT names the fault F"),
    (BASE.but(grid="INCLUDE\n 'absent.inc' /\n"), "absent.inc, and there is no such file"),
    (BASE.but(regions="SATNUM\n 19*1 2 /\n"), r"SATNUM is 2 in cell \(5, 2, 2\)"),
    (BASE.but(props="SWL\n 20*0.1 /\n"), "SWL needs ENDSCALE"),
    (
        BASE.but(runspec="ENDSCALE\n/\n", props="SWL\n 20*0.9 /\n"),
        r"end points in cell \(1, 1, 1\)",
    ),
    (edited("0.5 0.2 0.3", "0.1 0.2 0.3"), "SWOF table 1, row 2: the saturation.*must rise"),
    (edited("0.8 0.7 0 0", "0.8 0.1 0 0"), "SWOF table 1, row 3.*must not fall"),
    (edited("0.8 0.7 0 0", "0.8 0.7 0"), "SWOF table 1 has 15 values"),
    (edited("1.02 4e-5 0.5", "1.02 4e-5 0"), r"PVTW item 4 \(WATER_VISCOSITY\) is 0"),
    (edited("1.2 1e-4 2 0", "1.2"), "PVCDO compressibility"),
    (edited("PVTW\n 200 1.02 4e-5 0.5 0 /\n", ""), "no PVTW"),
    (BASE.but(runspec="TABDIMS\n 1 2 /\n"), "PVTW item 1.*table missing"),
    (BASE.but(solution=""), "no EQUIL or PRESSURE"),
    (BASE.but(solution="PRESSURE\n 20*200 /\nSWAT\n 20*1.5 /\n"), "SWAT is 1.5 in cell"),
    (BASE.but(solution="EQUIL\n 9000 200 2000 /\n"), "EQUIL gives cell.*check the datum"),
    (edited("RATE 10", "RATE -10"), "WCONINJE item 5.* is -10"),
    (edited("1 2 OPEN 2* 0.2", "1 3 OPEN 2* 0.2"), "COMPDAT"),
    (edited("OPEN 2* 0.2", "OPEN 2* 0.2 1* -9"), "negative connection factor"),
    (BASE.but(steps="TSTEP\n 10 0 /\n"), "TSTEP item 1.* is 0"),
    (BASE.but(steps="DATES\n 1 JAN 2019 /\n/\n"), "DATES"),
    (BASE.but(steps="DATES\n 30 FEB 2020 /\n/\n"), r":\d+: DATES: .*date"),
    (BASE.but(steps="RPTSCHED\n FIP\nTSTEP\n 10 /\nTSTEP\n 10 /\n"), "RPTSCHED runs on into TSTEP"),
    (BASE.but(runspec="NSTACK\n 10\nFIELD\nNUPCOL\n 3 /\n"), "NSTACK.*/ missing"),
    (BASE.but(steps=""), "no report steps"),
    (TEXT[: TEXT.index("0.8 0.7")], "ends inside SWOF"),
    (edited("'P' G", "'P G"), "quotation mark"),
    (
        TEXT.replace(" P ", " \xd8 ").replace("'P'", "'\xd8'").encode("latin-1"),
        "save the file as UTF-8",
    ),
    (TEXT.encode("utf-16"), "UTF-16"),
    ("", "no RUNSPEC"),
    ("a,b\n1,2\n", "is this an ECLIPSE deck"),
]


@pytest.mark.parametrize(("deck", "expected"), BAD_DECKS, ids=[case[1][:30] for case in BAD_DECKS])
def test_bad_input_is_named(cli, tmp_path, deck, expected):
    message = cli("run", write(deck, tmp_path), status=2).stderr
    assert re.search(expected, message), message
    assert "CASE" in message
    assert [path.name for path in tmp_path.iterdir()] == ["CASE.DATA"]


def test_all_that_is_unsupported_is_refused_in_one_message(cli, tmp_path):
    deck = BASE.but(
        runspec="POLYMER\nNSTACK\n 10 /\n",
        grid="PREMX\n 20*1 /\nSATNUM\n 20*1 /\n",
        props="EQUALS\n SWLPC 0.5 /\n/\n",
        controls=BASE.controls
        + "WCONPROD\n P OPEN THP 6* 20 1 /\n/\nWTEST\n P 10 E /\n/\nMULTX\n 20*2 /\n",
    )
    text, path = str(deck), write(deck, tmp_path)
    refused = cli("run", path, status=2).stderr
    checked = cli("check", path, status=2).stdout
    for message in (refused, checked):
        for keyword in ("POLYMER", "PREMX", "SATNUM", "WTEST", "MULTX"):
            assert f"CASE.DATA:{line_of(text, keyword)}: {keyword}" in message
        assert f":{line_of(text, 'SWLPC')}: EQUALS: item 1" in message
        assert f":{line_of(text, 'THP')}: WCONPROD: item 10" in message
        assert "porograph connectivity" in message
    assert "NSTACK" in checked and "NSTACK" not in refused
    assert re.search(r"Pore volume +8000 rm3", checked)


def test_a_missing_deck_is_bad_input(cli, tmp_path):
    assert "cannot read" in cli("run", tmp_path / "NONE.DATA", status=2).stderr


def test_check_gives_the_oil_in_place_and_writes_nothing(cli, tmp_path):
    deck = BASE.but(runspec="NOGRAV\n")
    report = cli("check", write(deck, tmp_path)).stdout
    assert float(re.search(r"Oil in place +(\S+) sm3", report)[1]) == pytest.approx(
        8000 * 0.8 / 1.2
    )
    assert [path.name for path in tmp_path.iterdir()] == ["CASE.DATA"]


MANY_WELLS = "WELSPECS\n" + "".join(f" W{n} G 1 1 1* OIL /\n" for n in range(10_001)) + "/\n"
OVERSIZED = {
    "cells": edited("5 2 2 /", "2000 2000 2000 /"),
    "overflow": edited("5 2 2 /", "2147483647 2147483647 4 /"),
    "values": edited("20*0.2", "2000000000*0.2"),
    "steps": edited("4*10", "900000*1"),
    "record": edited("4*10", "2000000000*1"),
    "wells": BASE.but(controls=MANY_WELLS),
    "tables": BASE.but(runspec="TABDIMS\n 2000000000 /\n"),
    "loop": BASE.but(grid="INCLUDE\n 'loop.inc' /\n"),
    "depth": BASE.but(grid="INCLUDE\n 'deep0.inc' /\n"),
    "includes": BASE.but(grid="INCLUDE\n 'wide0.inc' /\n"),
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_input_past_a_limit_is_refused_quickly(cli, tmp_path, kind):
    write("INCLUDE\n './loop.inc' /\n", tmp_path, "loop.inc")
    for n in range(40):
        write(f"INCLUDE\n 'deep{n + 1}.inc' /\n", tmp_path, f"deep{n}.inc")
        write(f"INCLUDE\n 'wide{n + 1}.inc' /\n" * 10 * (n < 12), tmp_path, f"wide{n}.inc")
    path = write(OVERSIZED[kind], tmp_path)
    done = cli("run", path, "--threads", 1, status=2, timeout=30, preexec_fn=under_two_gigabytes)
    assert re.search("limit|loop|more than", done.stderr)


def test_damaged_decks_are_read_or_refused(program, tmp_path):
    draw = random.Random(1)
    for seed in range(100):
        words = re.split(r"(\s+)", RandomDeck(seed % 20).text)
        for _ in range(draw.randint(1, 3)):
            strays = ["", "/", "0", "-1", "1*", "1e30", "99999", "X", "'", draw.choice(words)]
            words[2 * draw.randrange(len(words) // 2)] = draw.choice(strays)
        path = write("".join(words), tmp_path)
        done = subprocess.run(
            [program, "check", path], capture_output=True, text=True, timeout=30, check=False
        )
        assert done.returncode in (0, 2), (seed, done.stderr)
        assert done.returncode == 0 or "CASE.DATA" in done.stderr, (seed, done.stderr)


def test_the_docs_list_the_keywords_that_the_code_does(cli):
    page = Path(__file__).resolve().parents[2] / "docs/decks.md"
    assert cli("check", "--keywords").stdout in page.read_text()
