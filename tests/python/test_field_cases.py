"""Kinds of fault that users of other reservoir tools have met."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from flow_peer import arrays, connections, needs_flow, run_flow, short_steps, vectors
from resdata.grid import Grid
from resdata.resfile import ResdataFile
from resdata.summary import Summary
from small_decks import SmallDeck, forecast, write

BASE = SmallDeck()
PRODUCER = "WCONPROD\n P OPEN BHP 5* 190 /\n/\n"
INJECTOR = "WCONINJE\n I WATER OPEN RATE 10 1* 400 /\n/\n"
TRACER = {"runspec": "TRACERS\n 0 2 /\n", "props": "TRACER\n A WAT /\n B WAT /\n/\n"}


def equals(*records):
    return "EQUALS\n" + "".join(f" {record} /\n" for record in records) + "/\n"


def test_an_isolated_cell_counts_in_volumes_and_holds_no_tracer(cli, tmp_path):
    deck = BASE.but(grid="ACTNUM\n 1 1 1 0 1 /\n", wells=(("I", 1, 1), ("P", 3, 1)), **TRACER)
    deck = deck.but(controls=deck.controls + "WTRACER\n I A 1 /\n/\n", summary="FRPV\n")
    assert forecast(cli, deck, tmp_path)["FRPV"][-1] == pytest.approx(1600, rel=1e-3)
    tracer = arrays(tmp_path / "CASE.UNRST", "AF")[-1]
    assert tracer[0] > 0.5 and tracer[3] == 0
    report = cli("check", tmp_path / "CASE.DATA").stdout
    assert re.search(r"Compartments +2", report)
    assert re.search(r"\(5, 1, 1\).*unreached", report)


def test_a_trapped_injector_goes_to_its_pressure_limit(cli, tmp_path):
    deck = BASE.but(grid="ACTNUM\n 1 1 1 0 1 /\n", wells=(("I", 5, 1), ("P", 3, 1)))
    result = forecast(cli, deck, tmp_path)
    assert result["WBHP:I"] == pytest.approx(400, abs=0.1)
    assert result["WWIR:I"][-1] < 1e-2


@pytest.mark.parametrize("name", ["PORO", "NTG"])
def test_a_cell_without_pores_is_deactivated_and_counted(cli, tmp_path, name):
    deck = BASE.but(size=(5, 2, 1), grid=equals(f"{name} 0 3 3 1 1 1 1"))
    assert forecast(cli, deck, tmp_path)["FOPT"][-1] > 100
    assert "9 active; 1 more" in cli("check", tmp_path / "CASE.DATA").stdout


def test_a_tiny_cell_does_not_shrink_the_time_step(cli, tmp_path):
    def solves(deck):
        forecast(cli, deck, tmp_path)
        return len((tmp_path / "steps.csv").read_text().splitlines())

    deck = BASE.but(size=(5, 2, 1))
    assert solves(deck.but(grid=equals("PORO 1e-7 3 3 1 1 1 1"))) < 1.5 * solves(deck)


def test_a_completion_in_a_dead_cell_is_dropped_each_time(cli, tmp_path):
    deck = BASE.but(
        size=(5, 1, 3),
        grid=equals("PORO 1e-4 5 5 1 1 2 2") + "MINPV\n 1 /\n",
        summary="COPR\n P /\n/\n",
        steps="TSTEP\n 10 /\nCOMPDAT\n P 5 1 2 2 OPEN 2* 0.2 /\n/\nTSTEP\n 10 /\n",
    )
    result = forecast(cli, deck, tmp_path)
    assert result["stderr"].count("well P loses its completion in cell (5, 1, 2)") == 2
    assert [key for key in result if key.startswith("COPR")] == ["COPR:P:5,1,1", "COPR:P:5,1,3"]


PINCHED = BASE.but(
    size=(1, 1, 3),
    geometry="DX\n 3*20 /\nDY\n 3*20 /\nDZ\n 5 0.01 5 /\nTOPS\n 1000 /\n",
    wells=(("I", 1, 1), ("P", 1, 1)),
)
SEALED = "MULTNUM\n 1 1 2 /\nMULTREGT\n 1 2 0 2* M /\n/\n"


@pytest.mark.parametrize(
    ("keywords", "links"), [("", 0), ("PINCH\n 0.1 /\n", 1), ("PINCH\n 0.1 /\n" + SEALED, 0)]
)
def test_pinch_outs(cli, tmp_path, keywords, links):
    forecast(cli, PINCHED.but(grid="MINPV\n 10 /\n" + keywords), tmp_path)
    # 0.00852702 is Darcy's constant in METRIC units.
    expected = [0.00852702 * 10 * 400 / 5] * links
    assert list(connections(tmp_path / "CASE").values()) == pytest.approx(expected, rel=1e-6)


def corner_points(y, spoil=False):
    """Five by two cells on leaning pillars, with a fault."""
    pillars = [
        [20 * i, y * 20 * j, 900, 20 * i + 5, y * 20 * j, 1100] for j in range(3) for i in range(6)
    ]
    if spoil:
        pillars[-1] = [0] * 6
    k, j, i = np.indices((2, 4, 10))
    depths = 1000 + 5 * k + 0.3 * ((j + 1) // 2) + 2 * (i >= 4)
    words = [" ".join(map(str, np.ravel(values))) for values in (pillars, depths)]
    return "COORD\n {} /\nZCORN\n {} /\nACTNUM\n 9*1 0 /\n".format(*words)


@pytest.mark.parametrize("geometry", [corner_points(-1), corner_points(1, spoil=True)])
def test_mirror_images_and_unused_pillars_change_nothing(cli, tmp_path, geometry):
    deck = BASE.but(size=(5, 2, 1), summary="FRPV\n")
    expected = forecast(cli, deck.but(geometry=corner_points(1)), tmp_path)
    result = forecast(cli, deck.but(geometry=geometry), tmp_path)
    for key in ("FRPV", "FOPR", "FWPR", "WBHP:I"):
        assert result[key] == pytest.approx(expected[key], rel=1e-6)


def test_an_injector_on_pressure_with_its_rate_defaulted_injects(cli, tmp_path):
    deck = BASE.but(controls="WCONINJE\n I WATER OPEN BHP 2* 220 /\n/\n" + PRODUCER)
    assert forecast(cli, deck, tmp_path)["FWIR"].min() > 1


@needs_flow
def test_a_well_that_would_run_backwards_does_as_in_flow(cli, tmp_path):
    controls = (
        "WCONINJE\n I WATER OPEN RATE 10 1* 190 /\n/\nWCONPROD\n P OPEN ORAT 0.5 4* 100 /\n/\n"
    )
    deck = BASE.but(size=(5, 1, 3), controls=controls)
    # WELOPEN opens it again, as in Flow 2025.10, which injects 15.01. Flow 2022.10 leaves it shut.
    steps = "TSTEP\n 3*10 /\nWELOPEN\n I OPEN /\n/\nTSTEP\n 10 /\n"
    opened = forecast(cli, deck.but(steps=steps), tmp_path)
    assert opened["FWIT"] == pytest.approx([0, 0, 0, 15.01], rel=0.03)
    result = forecast(cli, deck, tmp_path)
    assert result["FWIT"][0] == 0
    assert result["stderr"].count("well I") == 1
    theirs = vectors(run_flow(tmp_path / "CASE.DATA", tmp_path / "flow", *short_steps(0.5)))
    assert result["FWIT"] == pytest.approx(theirs["FWIT"], rel=0.03)
    assert result["FPR"] == pytest.approx(theirs["FPR"], rel=0.01)


def test_each_region_has_its_own_rock(cli, tmp_path):
    text = str(BASE.but(runspec="TABDIMS\n 1 2 /\n", regions="PVTNUM\n 1 4*2 /\n"))
    for record in ("1.02 4e-5 0.5 0 /\n", "850 1020 1 /\n"):
        text = text.replace(record, record + "/\n")
    text = text.replace("1e-4 2 0 /\n", "1e-4 2 0 /\n 200 1.2 1e-4 2 0 /\n")
    text = text.replace("200 5e-5 /\n", "200 0 /\n 200 1e-3 /\n")
    cells = "".join(f"{key}\n 1 1 1 /\n 5 1 1 /\n/\n" for key in ("BRPV", "BPR"))
    result = forecast(cli, text.replace("SCHEDULE", cells + "SCHEDULE"), tmp_path)
    assert result["BRPV:1,1,1"] == pytest.approx(400)
    assert result["BRPV:5,1,1"] == pytest.approx(400 * np.exp(1e-3 * (result["BPR:5,1,1"] - 200)))


def test_history_rates_are_not_limits(cli, tmp_path):
    deck = BASE.but(
        solution="PRESSURE\n 5*200 /\nSWAT\n 5*0.4 /\n",
        controls="WCONINJE\n I WATER OPEN BHP 2* 210 /\n/\nWCONHIST\n P OPEN ORAT 2 0 0 /\n/\n",
        summary="WOPRH\n/\nWWPRH\n/\nFOPTH\n",
    )
    result = forecast(cli, deck, tmp_path)
    assert result["WOPR:P"] == pytest.approx(2, rel=1e-6)
    assert result["WWPR:P"].min() > 0.5
    assert result["WOPRH:P"] == pytest.approx(2) and not result["WWPRH:P"].any()
    assert result["FOPTH"] == pytest.approx([20, 40, 60, 80])


@pytest.mark.parametrize(("status", "crossflows"), [("SHUT", False), ("STOP", True)])
def test_stopped_wells_crossflow_and_shut_ones_do_not(cli, tmp_path, status, crossflows):
    deck = BASE.but(
        size=(5, 1, 2),
        grid=equals("MULTZ 0"),
        solution="PRESSURE\n 5*220 5*200 /\nSWAT\n 10*0.3 /\n",
        summary="BPR\n 1 1 1 /\n 1 1 2 /\n/\n",
        controls=BASE.controls + f"WELOPEN\n I SHUT /\n P {status} /\n/\n",
        steps="TSTEP\n 10 /\nWELOPEN\n '*' OPEN /\n/\nTSTEP\n 10 /\n",
    )
    result = forecast(cli, deck, tmp_path)
    assert result["FLPT"][0] == 0 and result["FWIT"][0] == 0 and result["FWCT"][0] == 0
    gap = result["BPR:1,1,1"][0] - result["BPR:1,1,2"][0]
    assert abs(gap) < 1 if crossflows else gap == pytest.approx(20, abs=1e-3)
    assert result["FWIT"][1] == pytest.approx(100)


def test_tracers_mix_in_proportion_to_rates(cli, tmp_path):
    injectors = "WCONINJE\n I WATER OPEN RATE 1 1* 400 /\n J WATER OPEN RATE 3 1* 400 /\n/\n"
    deck = BASE.but(
        size=(3, 1, 1),
        wells=(("I", 1, 1), ("J", 2, 1), ("P", 3, 1)),
        controls=injectors + PRODUCER + "WTRACER\n I A 1 /\n J B 1 /\n/\n",
        summary="WTPRA\n P /\nWTPRB\n P /\n",
        steps="TSTEP\n 10*1000 /\n",
        **TRACER,
    )
    result = forecast(cli, deck, tmp_path)
    held = [arrays(tmp_path / "CASE.UNRST", name)[-1][1] for name in ("AF", "BF")]
    assert held == pytest.approx([0.25, 0.75], abs=1e-3)
    assert result["WTPRA:P"][-1] + result["WTPRB:P"][-1] == pytest.approx(
        result["WWPR:P"][-1], rel=1e-4
    )


def test_a_layer_that_takes_fluid_from_a_producer_is_reported(cli, tmp_path):
    deck = BASE.but(
        size=(5, 1, 2),
        grid=equals("MULTZ 0") + "MULTIPLY\n PORO 4 /\n/\n",
        solution="PRESSURE\n 5*260 5*150 /\nSWAT\n 10*0.2 /\n",
        controls=PRODUCER,
        summary="COFR\n P /\n/\n",
        steps="TSTEP\n 0.01 /\n",
    )
    result = forecast(cli, deck, tmp_path)
    upper, lower = result["COFR:P:5,1,1"][0], result["COFR:P:5,1,2"][0]
    assert lower < 0 < upper
    assert upper + lower == pytest.approx(result["WOPR:P"][0])


def test_uptime_counts_once(cli, tmp_path):
    controls = (
        "WCONINJE\n I WATER OPEN RATE 100 1* 900 /\n/\nWEFAC\n I 0.5 /\n/\nWTRACER\n I A 1 /\n/\n"
    )
    deck = BASE.but(controls=controls + PRODUCER, steps="TSTEP\n 10 /\n", **TRACER)
    result = forecast(cli, deck.but(summary="FTITA\nWTITA\n/\nGWIR\n/\nRWIT\n/\n"), tmp_path)
    expected = {"WWIR:I": 100, "FWIR": 50, "GWIR:G": 50, "FWIT": 500, "WWIT:I": 500, "RWIT:1": 500}
    for key, value in (expected | {"FTITA": 500, "WTITA:I": 500}).items():
        assert result[key][0] == pytest.approx(value), key


@pytest.mark.parametrize("units", ["METRIC", "FIELD"])
@pytest.mark.parametrize(
    ("keywords", "key", "value"),
    [
        ("WELTARG\n P ORAT 0.1 /\n/\n", "WOPR:P", 0.1),
        ("WELTARG\n P LRAT 0.1 /\n/\nWTMULT\n P LRAT 0.5 /\n/\n", "FLPR", 0.05),
        ("WELTARG\n 'I*' WRAT 0.1 /\n/\n", "WWIR:I", 0.1),
        ("WCONHIST\n P OPEN ORAT 2 0 /\n/\nWELTARG\n P LRAT 0.1 /\n/\n", "FLPR", 0.1),
        ("WCONPROD\n P OPEN ORAT 1e4 /\n/\nWELTARG\n P BHP 160 /\n/\n", "WBHP:P", 160),
    ],
)
def test_weltarg_sets_a_limit_that_the_well_lacked(cli, tmp_path, units, keywords, key, value):
    controls = "WCONINJE\n I WATER OPEN BHP 2* 300 /\n/\nWCONPROD\n P OPEN BHP 5* 150 /\n/\n"
    result = forecast(cli, BASE.but(runspec=units + "\n", controls=controls + keywords), tmp_path)
    assert result[key][-1] == pytest.approx(value)


@pytest.mark.parametrize(
    ("keyword", "opens"), [("WELOPEN\n P OPEN /\n/\n", True), ("WELTARG\n P BHP 180 /\n/\n", False)]
)
def test_what_opens_a_well_that_an_economic_limit_closed(cli, tmp_path, keyword, opens):
    steps = f"WECON\n P 1e4 /\n/\nTSTEP\n 2*1 /\nWECON\n P 0 /\n/\n{keyword}TSTEP\n 1 /\n"
    rate = forecast(cli, BASE.but(steps=steps), tmp_path)["WOPR:P"]
    assert rate[1] == 0
    assert (rate[2] > 0) == opens


def deck_in_units(name, foot=1.0, psi=1.0, barrel=1.0, density=1.0):
    return f"""RUNSPEC\nDIMENS\n 3 1 1 /\nOIL\nWATER\n{name}\nGRID
DX\n 3*{20 / foot} /\nDY\n 3*{20 / foot} /\nDZ\n 3*{5 / foot} /\nTOPS\n 3*{1000 / foot} /
EQUALS\n PORO 0.2 /\n PERMX 100 /\n PERMY 100 /\n PERMZ 10 /\n/\nPROPS
PVTW\n {200 / psi} 1.02 {4e-5 * psi} 0.5 0 /\nPVCDO\n {200 / psi} 1.3 {1e-4 * psi} 2 0 /
DENSITY\n {850 / density} {1020 / density} /\nSWOF\n 0.2 0 1 {0.5 / psi}\n 1 1 0 0 /
SOLUTION\nEQUIL\n {990 / foot} {200 / psi} {1025 / foot} /\nSCHEDULE
WELSPECS\n I G 1 1 1* WATER /\n P G 3 1 {900 / foot} OIL /\n/
COMPDAT\n I 2* 1 1 OPEN 2* {0.2 / foot} /\n P 2* 1 1 OPEN 1* {3 * psi / barrel} {0.2 / foot} /\n/
WCONINJE\n I WATER OPEN RESV 1* {10 / barrel} /\n/\nWCONPROD\n P OPEN BHP 5* {180 / psi} /\n/
TSTEP\n 4*10 /\n"""


def test_metric_and_field_decks_agree(cli, tmp_path):
    psi, barrel = 0.0689475729317, 0.158987294928
    # At the default tolerance, a change in the tenth digit of one input moves pressures by 1e-5.
    exact = ("--tol", "1e-8")
    in_field_units = deck_in_units("FIELD", 0.3048, psi, barrel, 16.018463374)
    forecast(cli, deck_in_units("METRIC"), tmp_path / "metric", *exact)
    forecast(cli, in_field_units, tmp_path / "field", *exact)
    metric, field = vectors(tmp_path / "metric/CASE"), vectors(tmp_path / "field/CASE")
    for key, unit in {
        "FOPT": barrel,
        "FWIT": barrel,
        "FOIP": barrel,
        "FPR": psi,
        "WBHP:I": psi,
    }.items():
        assert field[key] * unit == pytest.approx(metric[key], rel=1e-6)
    links = [
        np.array(list(connections(tmp_path / name / "CASE").values()))
        for name in ("metric", "field")
    ]
    assert links[1] * barrel / psi == pytest.approx(links[0], rel=1e-6)


@pytest.mark.skipif(shutil.which("summary") is None, reason="opm-common's tools are not installed")
@pytest.mark.parametrize("stem", ["CASE", "Mixed_case", "lower"])
def test_resdata_and_opm_read_awkward_results_alike(cli, tmp_path, stem):
    name = "A_PRODUCER_WITH_A_LONG_NAME"
    deck = BASE.but(
        size=(5, 2, 1),
        start="1 FEB 1967",
        grid=equals("PORO 1e-4 3 3 2 2 1 1") + "MINPV\n 1 /\n",
        wells=(("I", 1, 1), (name, 5, 1)),
        controls=BASE.controls.replace(" P OPEN", f" {name} OPEN"),
    )
    cli("run", write(deck.but(steps="TSTEP\n 9*10 /\n"), tmp_path, f"{stem}.DATA"))
    cli("run", write(deck, tmp_path, f"{stem}.DATA"))
    base = tmp_path / stem.replace("lower", "LOWER")

    summary = Summary(f"{base}.SMSPEC")
    assert str(summary.start_date) == "1967-02-01" and str(summary.end_date) == "1967-03-13"
    printed = subprocess.run(
        ["summary", f"{base}.SMSPEC", f"WOPT:{name}"], capture_output=True, text=True, check=True
    )
    by_opm = [float(word) for word in printed.stdout.split()[1:]]
    assert by_opm == pytest.approx(summary.numpy_vector(f"WOPT:{name}"), rel=1e-5)
    assert Grid(f"{base}.EGRID").get_num_active() == 9
    assert [len(values) for values in arrays(f"{base}.UNRST", "SWAT")] == [9] * 5
    assert str(ResdataFile(f"{base}.UNRST").dates[-1].date()) == "1967-03-13"
    for ending in ("EGRID", "INIT", "UNRST"):
        subprocess.run(["convertECL", f"{base}.{ending}"], capture_output=True, check=True)
    assert name in (tmp_path / f"{base}.FUNRST").read_text()


@pytest.mark.parametrize(
    ("keyword", "data"),
    [
        ("WCONPROD", "OPEN BHP 5* 190"),
        ("WCONINJE", "WATER OPEN RATE 1"),
        ("WCONHIST", "OPEN ORAT 1"),
        ("WCONINJH", "WATER OPEN 1"),
        ("COMPDAT", "1 1 1 1"),
        ("WELOPEN", "SHUT"),
        ("WELTARG", "BHP 100"),
        ("WEFAC", "0.5"),
        ("WPIMULT", "2"),
        ("WECON", "1"),
        ("WGRUPCON", "NO"),
        ("COMPLUMP", "4* 1"),
        ("GCONPROD", "ORAT 1"),
        ("GEFAC", "0.5"),
    ],
)
def test_a_misspelt_name_is_an_error_with_file_and_line(cli, tmp_path, keyword, data):
    added = f"{keyword}\n NOBODY {data} /\n/\n"
    text = str(BASE.but(controls=BASE.controls + added))
    line = text[: text.index(added)].count("\n") + 1
    message = cli("run", write(text, tmp_path), status=2).stderr
    assert "NOBODY" in message and f"CASE.DATA:{line}" in message


GAS = BASE.but(
    runspec="GAS\n", props="PVDG\n 1 1 0.01\n 500 0.003 0.02 /\nSGOF\n 0 0 1 0\n 0.8 1 0 0 /\n"
)


def test_declared_gas_that_is_absent_changes_nothing(cli, tmp_path):
    assert forecast(cli, GAS, tmp_path)["FOPT"] == pytest.approx(
        forecast(cli, BASE, tmp_path)["FOPT"]
    )


@pytest.mark.parametrize(
    "deck",
    [
        GAS.but(solution="EQUIL\n 1004 200 2000 0 1003 /\n"),
        GAS.but(solution="PRESSURE\n 5*200 /\nSWAT\n 5*0.2 /\nSGAS\n 0.1 4*0 /\n"),
        GAS.but(runspec="GAS\nDISGAS\n"),
        GAS.but(controls=INJECTOR.replace("WATER", "GAS") + PRODUCER),
    ],
)
def test_gas_that_is_present_is_refused(cli, tmp_path, deck):
    message = cli("run", write(deck, tmp_path), status=2).stderr
    assert "gas" in message.lower() and "porograph connectivity" in message
