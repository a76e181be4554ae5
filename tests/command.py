import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).with_name("driftlab")


def driftlab(*arguments, check=True, **options):
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done
