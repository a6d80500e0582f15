"""Installed copies, outside the checkout."""

import os
import re
import shutil
import subprocess

import porograph as pg
import pytest
from manual import ROOT, examples
from resdata.summary import Summary
from small_flood import DECK, write_deck

DEMO = ROOT / "examples/demo/DEMO.DATA"
PIP, WHEEL, CMAKE = (example.code for example in examples("docs/install.md"))
from_nothing = pytest.mark.skipif(
    not os.environ.get("POROGRAPH_INSTALL_TESTS"), reason="set POROGRAPH_INSTALL_TESTS=1"
)


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def follow(commands, folder):
    printed = output("bash", "-ec", commands, cwd=folder, env=os.environ | {"POROGRAPH": str(ROOT)})
    oil = Summary(str(folder / "results/DEMO")).last_value("FOPT")
    assert oil == pytest.approx(pg.run(DEMO).summary["FOPT"][-1])
    return printed, oil


def check_package(folder, oil):
    code = "import sys, porograph as pg; print(pg.run(sys.argv[1]).summary['FOPT'][-1])"
    printed = output(folder / "env/bin/python", "-I", "-c", code, DEMO, cwd=folder)
    assert float(printed) == pytest.approx(oil)
    assert output(folder / "env/bin/porograph-flow", "--version").split()[1] == pg.__version__


@from_nothing
def test_pip(tmp_path):
    check_package(tmp_path, follow(PIP, tmp_path)[1])


@from_nothing
def test_bundled_wheel(tmp_path):
    check_package(tmp_path, follow(WHEEL, tmp_path)[1])
    package = next(tmp_path.glob("env/lib/*/site-packages/porograph"))
    for binary in (package / "porograph", next(package.glob("_core*.so"))):
        found = re.findall(r"lib([\w+]+)\S* => (\S+)", output("ldd", binary))
        outside = {name for name, path in found if not path.startswith(str(tmp_path))}
        assert outside <= {"c", "m", "stdc++", "gcc_s", "z"}


def test_missing_packages_are_named(tmp_path):
    query = tmp_path / "dpkg-query"
    query.write_text("#!/bin/sh\ncase $3 in g++ | libzip-dev) ;; *) printf installed ;; esac\n")
    query.chmod(0o755)
    command = ["cmake", f"-DDPKG_QUERY={query}", "-P", "python/packages.cmake"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode != 0
    assert "apt-get install g++ libzip-dev\n" in done.stderr


def test_cmake(program, tmp_path):
    after_make = CMAKE.split("\n", 1)[1].replace("$POROGRAPH/build/release", str(program.parent))
    printed, oil = follow(after_make, tmp_path)
    assert float(printed.split()[-2]) == pytest.approx(oil, rel=1e-5)


@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="needs qemu-user")
@pytest.mark.parametrize("processor", ["core2duo", pytest.param("Haswell", marks=from_nothing)])
def test_older_processors(program, tmp_path, processor):
    deck = write_deck(tmp_path, text=DECK.replace("6*60", "0.1"))
    output("cmake", "--install", program.parent, "--prefix", tmp_path)
    command = tmp_path / "bin/porograph", "run", deck, "--proposal=gnn", "--tol=1e-7"
    output("qemu-x86_64", "-cpu", processor, *command)
    oil = Summary(str(deck.with_suffix(""))).last_value("FOPT")
    assert oil == pytest.approx(pg.run(deck, tol=1e-7).summary["FOPT"][-1], rel=1e-5)
