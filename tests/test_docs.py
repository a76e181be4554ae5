import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from docs import make_settings
from tests.command import COMMAND

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}")
    speed = np.random.default_rng(0).uniform(0, 20, 600)
    pd.DataFrame({"speed": speed, "power": speed**2, "state": speed > 5}).to_csv("sensor.csv", index=False)
    names = {"__name__": __name__}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
        else:
            assert subprocess.run(["bash", "-ec", code]).returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_settings_page_is_current():
    assert (ROOT / "docs/settings.md").read_text(encoding="utf-8") == make_settings.page()
