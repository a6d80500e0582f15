"""The build refuses an include against the order of the folders."""

import subprocess

import pytest
from manual import ROOT


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("late/a.cpp", '#include "early/b.hpp"', None),
        ("early/a.cpp", '#include "late/c.hpp"', "early/a.cpp includes late/c.hpp"),
        ("early/a.hpp", "# include <late/c.hpp>", "early/a.hpp includes late/c.hpp"),
        ("early/a.cpp", '#include "../late/c.hpp"', "early/a.cpp includes late/c.hpp"),
        ("other/a.cpp", "", "other/a.cpp is in no layer"),
    ],
)
def test_includes(tmp_path, path, text, message):
    for name, content in {"early/b.hpp": "", "late/c.hpp": "", path: text}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    script = ROOT / "cmake/check_layers.cmake"
    command = ["cmake", f"-DSOURCE={tmp_path}", "-DLAYERS=early;late", "-P", script]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode == 0) == (message is None)
    assert (message or "") in done.stderr
