"""The examples of a page run in order, as one script. test_install.py runs those of install.md."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import porograph as pg
import pytest
from manual import ROOT, examples


@pytest.mark.parametrize("page", ["python", "audit", "ensembles"])
def test_examples(page, program, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    script = ["import subprocess"]
    for needs, language, code in examples(f"docs/{page}.md"):
        if needs and not importlib.util.find_spec(needs):
            continue
        if language == "sh":
            script.append(f"subprocess.run(['bash', '-ec', {code!r}], check=True)")
        elif language == "python":
            script.append(code)
    assert len(script) > 2
    environment = os.environ | {
        "PATH": f"{program.parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(Path(pg.__file__).parents[1]),
        "MPLBACKEND": "agg",
    }
    command = [sys.executable, "-c", "\n".join(script)]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
