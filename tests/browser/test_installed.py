import os
import subprocess
from pathlib import Path

import pytest

from tests.browser import harness


@pytest.mark.skipif("DRIFTLAB_INSTALLED" not in os.environ, reason=".ci/run installs the wheel for this test")
def test_the_installed_command_opens_every_page_and_never_writes_to_its_package(new_visitor, tmp_path):
    venv = Path(os.environ["DRIFTLAB_INSTALLED"])
    (package,) = venv.glob("lib/*/site-packages/driftlab")
    subprocess.run(["chmod", "-R", "a-w", package], check=True)
    files = {path for path in package.rglob("*") if path.suffix != ".pyc"}  # root could write all the same
    caches = {"XDG_CACHE_HOME": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    with harness.server([venv / "bin/driftlab"], tmp_path, **caches) as (address, _):
        visitor = new_visitor(address, color_scheme="dark").open()
        assert visitor.chart("chart.layout.paper_bgcolor") == "rgb(18, 21, 28)"  # its own configuration
        for title in ["Recurring drift", "Tune", "Compare", "Your data", "Papers", "Learn"]:
            assert visitor.go(title).errors == []
    assert {path for path in package.rglob("*") if path.suffix != ".pyc"} == files
    assert list(tmp_path.rglob("*.nbi"))
