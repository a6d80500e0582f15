"""`generate`, `train` and `study`, from outside."""

import csv
import json
import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import spsolve

ROOT = Path(__file__).resolve().parents[2]
STUDIES = ["certification", "projection", "hierarchy", "scale", "connectivity", "selector"]
TINY = (
    "--reservoirs=2 --steps=4 --replicates=50 --training-reservoirs=1 --training-seeds=1 "
    "--updates=4 --scale-seeds=2 --scale-updates=2 --sizes=100,600 --connectivity-reservoirs=2 "
    "--tolerances=0.1"
)


def read_tensors(path):
    content = path.read_bytes()
    (length,) = struct.unpack_from("<Q", content)
    header, data = json.loads(content[8 : 8 + length]), content[8 + length :]
    del header["__metadata__"]
    types = {"F32": "<f4", "F64": "<f8", "I32": "<i4"}
    return {
        name: np.frombuffer(data[slice(*at["data_offsets"])], types[at["dtype"]]).reshape(
            at["shape"]
        )
        for name, at in header.items()
    }


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def values(rows, **match):
    found = [float(r["value"]) for r in rows if all(r[key] == match[key] for key in match)]
    assert found
    return np.array(found)


def without_timings(rows):
    return [row for row in rows if row["metric"] != "wall_time_seconds"]


@pytest.fixture(scope="module")
def tiny(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    cli("study", "all", "-o", folder, *TINY.split())
    assert (folder / "report.html").is_file()
    return read_rows(folder / "results.csv")


def test_all_runs_six_studies_beside_the_papers_figures(tiny):
    assert ",".join(tiny[0]) == "study,case,method,metric,value,ci_low,ci_high,n,paper"
    assert list(dict.fromkeys(row["study"] for row in tiny)) == STUDIES
    assert sum(bool(row["paper"]) for row in tiny) >= 80


def test_the_guarantees_hold_even_for_an_untrained_network(tiny):
    assert values(tiny, method="bound", metric="holds").min() == 1
    assert values(tiny, method="bound", metric="over_combined_error") == pytest.approx(1, abs=1e-6)
    assert values(tiny, method="equivariant", metric="equivariance_violation").max() < 1e-6
    assert values(tiny, method="raw", metric="continuity_defect").min() > 0.1
    for method in ["exact", "tree"]:
        assert values(tiny, method=method, metric="continuity_defect").max() < 1e-12
        assert values(tiny, method=method, metric="clipped_mass").max() < 1e-12
    assert values(tiny, method="zero flux, exact", metric="flux_error").max() < 1e-10
    assert values(tiny, metric="largest_mass_error").max() < 1e-10
    # Only in the rapid suites do wells switch within four steps.
    rapid = "rapid, tolerance 0.1"
    assert values(tiny, case=rapid, method="oracle", metric="iterations_reduction") >= 0


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_gives_the_same_numbers_alone_and_on_one_thread(cli, tiny, tmp_path, name):
    cli("study", name, "-o", tmp_path, "--threads=1", *TINY.split())
    among_others = [row for row in tiny if row["study"] == name]
    assert without_timings(read_rows(tmp_path / "results.csv")) == without_timings(among_others)


def test_connectivity_reproduces_the_paper_at_full_size(cli, tmp_path):
    cli("study", "connectivity", "-o", tmp_path)
    rows = read_rows(tmp_path / "results.csv")
    found = values(rows, case="line drive", method="tracer 0.5 PVI", metric="row_spearman")
    assert found == pytest.approx(0.632, abs=0.1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("study egg", "choose from all, certification"),
        ("study scale --sizes=5", "one of the sizes is 5"),
        ("study selector --tolerances=0.1,0.1", "all different"),
        ("generate --suite=egg", "choose from id, mesh"),
        ("generate --cells=-3", "cells is -3"),
    ],
)
def test_bad_settings_are_named_and_write_nothing(cli, tmp_path, arguments, message):
    assert message in cli(*arguments.split(), "-o", tmp_path / "out", status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_generated_file_runs_as_an_independent_solve_of_its_arrays(cli, tmp_path):
    case = tmp_path / "drive.safetensors"
    cli("generate", "--suite=line-drive", "--cells=200", "--steps=1", "--seed=3", "-o", case)
    arrays = read_tensors(case)
    well, volume, faces = arrays["well_of_cell"], arrays["pore_volume"], arrays["faces"]
    links = sparse.coo_array((arrays["transmissibility"], faces.T), shape=(200, 200))
    laplacian = sparse.csgraph.laplacian(links + links.T).tocsr()
    source = np.where(well == 0, volume / volume[well == 0].sum(), 0)
    free, pressure = well < 3, np.zeros(200)
    pressure[free] = spsolve(laplacian[free][:, free], source[free])
    shares = [-(laplacian @ pressure)[well == producer].sum() for producer in (3, 4, 5)]

    cli("connectivity", case, "-o", tmp_path)
    rows = read_rows(tmp_path / "connectivity.csv")
    assert values(rows, injector="I1", measure="hydraulic")[:3] == pytest.approx(shares, abs=0.01)


def test_a_damaged_or_mismatched_model_is_refused(cli, tmp_path):
    case, model = tmp_path / "case.safetensors", tmp_path / "model.safetensors"
    cli("generate", "--steps=2", "-o", case)
    whole = (ROOT / "models/paper.safetensors").read_bytes()
    for content, message in [
        (whole[:-9], "cut short"),
        (whole[:-1] + bytes([whole[-1] ^ 1]), "checksum"),
        (case.read_bytes(), "generated reservoir"),
    ]:
        model.write_bytes(content)
        done = cli("run", case, "-o", tmp_path, "--proposal=gnn", "--model", model, status=2)
        assert message in done.stderr


def test_the_pytorch_twin_agrees():
    python = os.environ.get("POROGRAPH_TORCH_PYTHON")
    if not python:
        pytest.skip("set POROGRAPH_TORCH_PYTHON to a Python with torch; build the benchmarks")
    twin = ROOT / "benchmarks/torch_twin.py"
    subprocess.run([python, twin, "--nodes", "173", "--threads"], check=True)
