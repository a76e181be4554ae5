import os
import platform
import sys

from benchmarks.speed import command, dashboard, engine, reading, studies
from benchmarks.speed.timing import MISSED

PARTS = {"engine": engine, "studies": studies, "reading": reading, "command": command, "dashboard": dashboard}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"unknown part {unknown.pop()!r}; choose from {', '.join(PARTS)}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}.")
    for name in sys.argv[1:] or PARTS:
        PARTS[name].main()
    print(f"\nTargets missed: {'; '.join(MISSED) or 'none'}.")
    sys.exit(bool(MISSED))
