"""Parquet, by pyarrow."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from driftlab.streams.reading import limits
from driftlab.streams.reading.cells import ROW_NAMES, Cells
from driftlab.streams.wording import listed

_NUMBER = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_null)
_TEXT = (pa.types.is_string, pa.types.is_large_string, pa.types.is_string_view, pa.types.is_dictionary)
_PLAIN = (*_NUMBER, *_TEXT, pa.types.is_boolean, pa.types.is_temporal)


def read_parquet(data: bytes) -> Cells:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        about, schema = file.metadata, file.schema_arrow
        limits.check_shape(about.num_rows, about.num_columns)
        size = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        limits.check_size(size, "the unpacked file")
        plain = [field.name for field in schema if any(test(field.type) for test in _PLAIN)]
        # Text is stored once however often it recurs, so it is measured before it is spelled out.
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=plain).read(plain, use_threads=False)
        limits.check_size(sum(map(_text_size, table.columns)), "the unpacked file")
        columns = [
            _simple(column, schema.field(name).type)
            for name, column in zip(plain, table.columns, strict=True)
        ]
    except (pa.ArrowException, OSError, KeyError) as error:
        raise ValueError(f"the Parquet file is damaged or cut short: {error}") from None
    others = [name for name in schema.names if name not in plain]
    notes = [f"Left out the columns {listed(others)}, which hold lists, records or bytes."] if others else []
    if any(getattr(field.type, "tz", None) for field in schema):
        notes.append("Times with a time zone are given in UTC.")
    names = [ROW_NAMES if name == "__index_level_0__" else name for name in plain]
    return Cells(names, columns, notes, typed_by_hand=False)


def _text_size(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type):
        return 0
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(part, min_count=0).as_py() for part in lengths)


def _simple(column: pa.ChunkedArray, stored: pa.DataType) -> pa.ChunkedArray:
    """Numbers, times, categories or text."""
    if pa.types.is_dictionary(stored) or pa.types.is_float32(stored):
        return column
    if pa.types.is_duration(stored):
        return pa.chunked_array([column.to_pandas().dt.total_seconds()])
    if any(test(stored) for test in _NUMBER):
        return column.cast(pa.float64(), safe=False)
    if pa.types.is_timestamp(stored) or pa.types.is_date(stored):
        return column.cast(pa.timestamp("us"), safe=False)
    return column.cast(pa.string())
