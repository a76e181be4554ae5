"""From a path, bytes or an open file to unpacked bytes, and from those to UTF-8."""

import gzip
import io
import math
import os
import re
import zlib
from pathlib import Path
from typing import IO

import numpy as np

from driftlab.parameters import brief
from driftlab.streams.reading import limits

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]

# In order of preference. A header's few letters are too little to choose among more code pages.
ENCODINGS = ["ascii", "utf_8", "utf_32", "utf_16", "cp1252", "latin_1"]


def load(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            path = Path(source).expanduser()
            limits.check_size(path.stat().st_size)
            with path.open("rb") as file:
                return load(file.read() if path.is_file() else file)
        except OSError as error:
            raise ValueError(f"cannot read {os.fspath(source)[:300]!r}: {error.strerror}") from None
    if isinstance(source, bytes | bytearray | memoryview):
        data = bytes(source)
    elif hasattr(source, "read") and not isinstance(source, io.TextIOBase):
        data = source.read(limits.MOST_BYTES + 1)
    else:
        raise ValueError(f"source must be a path, bytes or a file opened in binary mode, not {brief(source)}")
    limits.check_size(len(data))
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MOST_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError(f"the gzip file is damaged or cut short: {error}") from None
        limits.check_size(len(data), "the unpacked file")
    if not data or data.isspace():
        raise ValueError("the file is empty")
    return data


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def utf8(data: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """The text in UTF-8, with no byte-order mark or padding, and a note if its encoding is not certain."""
    from charset_normalizer import from_bytes

    coded, notes = data[: _ascii_from(data)], []
    if encoding is None:
        fitting = from_bytes(coded, cp_isolation=ENCODINGS, threshold=math.inf)
        encoding = next(
            name for name in ENCODINGS for match in fitting if name in match.could_be_from_charset
        )
        if encoding in ENCODINGS[-2:]:
            notes.append("Read the text as Western European; if its letters look wrong, set encoding.")
    try:
        text = coded.decode(encoding).removeprefix("\ufeff").replace("\0", "").encode()
    except LookupError:
        raise ValueError(f"encoding must be one such as utf-8 or cp1252, not {brief(encoding)}") from None
    except UnicodeError as error:
        raise ValueError(f"the file is not in {encoding} ({error}); set encoding to another") from None
    if len(re.findall(rb"[\x01-\x08\x0e-\x19]", text[:1000])) > len(text[:1000]) / 50:
        raise ValueError("the file is not text, a workbook or Parquet, nor one of these gzipped")
    return (data if text == coded else text + memoryview(data)[len(coded) :]).removesuffix(b"\x1a"), notes


def unix_lines(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _ascii_from(data: bytes) -> int:
    """Where to stop decoding: below its first lines, a table of numbers is ASCII."""
    start = data.find(b"\n", 2**16) + 1
    plain = start and b"\0" not in data and np.frombuffer(data, np.uint8)[start:].max(initial=0) < 128
    return start if plain else len(data)
