"""From a path, bytes or an open file to unpacked bytes, and from those to UTF-8."""

import gzip
import io
import os
import zlib
from pathlib import Path
from typing import IO

from driftlab.parameters import brief
from driftlab.streams.reading import limits

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]


def load(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            path = Path(source).expanduser()
            limits.check_size(path.stat().st_size)
            with path.open("rb") as file:
                return load(file)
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


def utf8(data: bytes, encoding: str | None) -> bytes:
    """The text in UTF-8, with no byte-order mark or padding, and one kind of line end."""
    from charset_normalizer import from_bytes

    if encoding is None:
        match = from_bytes(data).best()
        if match is None:
            raise ValueError(
                "the file is not text, a workbook or Parquet; if it is text, set encoding (such as cp1252)"
            )
        encoding = match.encoding
    try:
        data = data.decode(encoding).removeprefix("\ufeff").encode()
    except LookupError:
        raise ValueError(f"encoding must be one such as utf-8 or cp1252, not {brief(encoding)}") from None
    except UnicodeError as error:
        raise ValueError(f"the file is not in {encoding} ({error}); set encoding to another") from None
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.replace(b"\0", b"").removesuffix(b"\x1a")
