"""The examples of a page run in order, as one script. test_install.py runs those of install.md."""

import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

import porograph as pg
import pytest
from manual import ROOT, examples
from small_flood import write_deck

PAGES = ["run", "connectivity", "network", "python", "steering", "audit", "ensembles"]
# Builds, benchmarks and the full-size studies and training take minutes.
TOO_LONG = r"(?m)^(make|cmake|python benchmarks|porograph (study all|train -o models/)).*$"


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in PAGES)])
def test_examples(page, program, tmp_path):
    for folder in (tmp_path, tmp_path / "real-1", tmp_path / "real-2"):
        write_deck(folder).rename(folder / "CASE.DATA")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    script = ["import subprocess"]
    for needs, language, code in examples(page):
        if needs and not importlib.util.find_spec(needs):
            continue
        if language == "sh":
            commands = re.sub(TOO_LONG, "", code)
            script.append(f"subprocess.run(['bash', '-ec', {commands!r}], check=True)")
        elif language == "python":
            script.append(code)
    assert len(script) > 1
    environment = os.environ | {
        "PATH": f"{program.parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(Path(pg.__file__).parents[1]),
        "MPLBACKEND": "agg",
    }
    command = [sys.executable, "-c", "\n".join(script)]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
