"""The examples in the docs."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Example(NamedTuple):
    needs: str
    language: str
    code: str


def examples(page):
    pattern = r"(?ms)^(?:<!-- needs: (\w+) -->\n)?```(\w+)\n(.*?)^```$"
    return [Example(*found) for found in re.findall(pattern, (ROOT / page).read_text())]
