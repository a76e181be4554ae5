"""Numba compilation, with a disk cache that cannot go stale and needs no writable package folder."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any

import numba
import platformdirs

_OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "error_model": "numpy"}
_CONFIG: Any = numba.config
_CONFIG_LOCK = Lock()
_CACHE = Path(_CONFIG.CACHE_DIR or platformdirs.user_cache_dir("driftlab"))


def compiled(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit`, cached and free of the GIL. Call other compiled functions from the same folder only.

    Give a very short function `nogil=False`: to win the GIL back takes far longer than it runs.
    Give one that reorders sums `forceinline=True` if another calls it: or else which compiled copy runs, and
    so the last digits, depend on what the process has loaded.
    """
    if function is None:
        return partial(compiled, **options)
    # Numba reads the cache's place as it decorates, so other libraries never see ours.
    with _CONFIG_LOCK:
        users = _CONFIG.CACHE_DIR
        _CONFIG.CACHE_DIR = str(cache_folder(function))
        try:
            return numba.njit(**_OPTIONS | options)(function)
        finally:
            _CONFIG.CACHE_DIR = users


def cache_folder(definition: Any) -> Path:
    """Where the compiled code of a definition's folder is kept."""
    return _CACHE / numba.__version__ / _fingerprint(Path(inspect.getfile(definition)).parent)


@cache
def _fingerprint(folder: Path) -> str:
    """Numba notices a change in a function's own file, but not in that of a function that it calls."""
    sources = [path.read_bytes() for path in sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"".join(s for s in sources if b"@compiled" in s)).hexdigest()[:16]
