"""Parquet files."""

from collections.abc import Iterator
from itertools import islice, starmap
from typing import Any

from textcls_core.data.reading.decoding import File
from textcls_core.data.reading.table import Row, Table, check_width, distinct_names
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message


def read_parquet(file: File) -> Table:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    def batches() -> Iterator[Any]:
        try:
            with file.open("rb") as stream:
                parquet = ParquetFile(stream)
                yield parquet.schema_arrow
                yield from parquet.iter_batches(5000)
        except (pa.ArrowException, OSError) as error:
            raise TextClsError(Message("{name} is not a whole Parquet file. Save it again.", name=file.name)) from error

    def values(column: Any) -> list[Any]:
        """pandas stores a date as its midnight."""
        is_days = pa.types.is_timestamp(column.type) and not column.type.tz
        is_days = is_days and column.cast(pa.date32()).cast(column.type).equals(column)
        return (column.cast(pa.date32()) if is_days else column).to_pylist()

    def rows() -> Iterator[Row]:
        cells = (row for part in islice(batches(), 1, None) for row in zip(*map(values, part.columns), strict=True))
        return starmap(Row, enumerate(cells, start=1))

    names = next(batches()).names
    check_width(len(names), file.name)
    return Table(file.name, "Parquet", distinct_names(names), rows)
