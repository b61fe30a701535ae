"""Rows of cells under a header, as delimited text and spreadsheets hold them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa

from app.content.rows.records import Record, RowsError, positions_by_name

_TOTALS = ("total", "totals", "grand total", "sum")


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def likely_header(rows: Iterable[Sequence[Any]]) -> list[str]:
    """The first of the fullest rows, since a title above the header fills fewer cells."""
    filled = ([str(cell).strip() for cell in row if not is_blank(cell)] for row in rows)
    return max(filled, key=len, default=[])


def under_header(rows: Iterator[Record], schema: pa.Schema, advice: str = "") -> Iterator[Record]:
    """`rows` starts with the header. `advice` is for a row of the wrong length."""
    header_line, header = next(rows)
    places = _places(header, schema, header_line)
    unnamed = [place for place in range(len(header)) if place not in places]
    needed = max(places) + 1
    last: Record = (header_line, header)
    for line, cells in rows:
        if cells == header or all(map(is_blank, cells)):
            continue
        if len(cells) < needed or not all(map(is_blank, cells[len(header) :])):
            lengths = f"The header has {len(header)} cells, but this row has {len(cells)}."
            raise RowsError(line, f"{lengths} {advice}".rstrip())
        if unnamed and not all(is_blank(cells[place]) for place in unnamed if place < len(cells)):
            raise RowsError(line, "This row has a value in a column with no heading.")
        last = line, [None if cells[place] == "" else cells[place] for place in places]
        yield last
    if None in last[1] and any(str(cell).strip(" :").lower() in _TOTALS for cell in last[1]):
        raise RowsError(
            last[0], "This last row looks like a total. Remove it, or move it up if it is data."
        )


def _places(header: list[Any], schema: pa.Schema, line: int) -> list[int]:
    """Where each declared column stands in a row."""
    named = [place for place, name in enumerate(header) if not is_blank(name)]
    try:
        positions = positions_by_name((str(header[place]) for place in named), schema)
    except ValueError as error:
        raise RowsError(line, str(error)) from error
    places = dict(zip(positions, named, strict=True))
    if absent := [name for position, name in enumerate(schema.names) if position not in places]:
        raise RowsError(line, f"The header lacks {', '.join(f'`{name}`' for name in absent)}.")
    return [places[position] for position in range(len(schema))]
