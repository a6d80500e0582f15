"""Fixtures for tests that use the product from outside."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def program():
    return Path(os.environ.get("POROGRAPH_PROGRAM", ROOT / "build/release/porograph"))


@pytest.fixture(scope="session")
def cli(program):
    """Runs the command line, checks its exit status and returns the finished process."""

    def run(*arguments, status=0, **options):
        command = [program, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def data():
    """The folder of public field data, which is not part of the project."""
    folder = Path(os.environ.get("POROGRAPH_DATA", ROOT.parent / "shared/data"))
    if not folder.is_dir():
        pytest.skip(f"no field data in {folder}; set POROGRAPH_DATA")
    return folder
