"""Turns a column of cells into a typed array, quickly enough for a million rows."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from app.content.rows.cells import CellError, check_untyped_text, convert
from app.content.rows.numbers import readings
from app.content.schemas import RowsSpec

# A wrong setting spoils every row; a few examples say as much as thousands.
_PROBLEMS_PER_COLUMN = 3


def typed_column(
    cells: list[Any],
    kind: pa.DataType,
    options: RowsSpec,
    report: Callable[[int, str], None],
    *,
    untyped: bool,
) -> pa.Array:
    """`report` takes the index of a bad cell. `untyped` cells say nothing of being text."""
    if (plain := _plain_numbers(cells, kind, options)) is not None:
        return plain
    as_text = untyped and pa.types.is_string(kind)
    values, failures = [], 0
    known: dict[str, Any] = {}
    for index, cell in enumerate(cells):
        try:
            if not isinstance(cell, str):
                values.append(convert(_shown(cell) if as_text else cell, kind, options))
                continue
            if cell not in known:
                if as_text:
                    check_untyped_text(cell, options)
                known[cell] = convert(cell, kind, options)
            values.append(known[cell])
        except CellError as error:
            report(index, str(error))
            if (failures := failures + 1) == _PROBLEMS_PER_COLUMN:
                break
    return pa.nulls(len(cells), kind) if failures else pa.array(values, kind)


def _shown(cell: Any) -> Any:
    """A spreadsheet's number or truth value, as its cell shows it."""
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:f}" if isinstance(cell, Decimal) else cell


def _plain_numbers(cells: list[Any], kind: pa.DataType, options: RowsSpec) -> pa.Array | None:
    """Arrow converts a column in which no cell needs a second look."""
    pattern = r"-?(0|[1-9][0-9]{0,17})"
    if pa.types.is_decimal(kind) or pa.types.is_float64(kind):
        pattern += rf"([{options.decimal_mark}][0-9]{{1,17}})?" if options.decimal_mark else ""
    elif not pa.types.is_integer(kind):
        return None
    with suppress(pa.ArrowException, UnicodeError):
        text = pa.array(cells, pa.string())
        nulls = pa.array(options.null_values or [], pa.string())
        text = pc.if_else(pc.is_in(text, nulls), None, text)
        if pc.all(pc.match_substring_regex(text, f"^{pattern}$")).as_py():
            return pc.replace_substring(text, ",", ".").cast(kind)
    return None


def proven_mark(columns: Iterable[list[Any]]) -> str | None:
    """The decimal mark of the first number that can be read in only one way."""
    for cells in zip(*columns, strict=True):
        for cell in cells:
            marked = isinstance(cell, str) and ("." in cell or "," in cell)
            if marked and len(found := readings(cell)) == 1:
                return "." if "." in found else ","
    return None
