"""What the readers of every format share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from app.content.problems import suggestion

if TYPE_CHECKING:
    import pyarrow as pa  # slow to import, and reading a roster does without it

HEADER_WITHIN_LINES = 30
MOST_UNPACKED_MB = 500

# A row's line in its file, and its cells in the order of the schema.
Record = tuple[int, list[Any]]


class RowsError(Exception):
    """The file cannot be read beyond this line."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def plain_name(name: str) -> str:
    """Makes `Order ID` the same heading as `order_id`."""
    return "".join(filter(str.isalnum, name)).casefold()


def positions_by_name(given: Iterable[str], fields: "pa.Schema | pa.StructType") -> list[int]:
    """For each given name, its position among the fields."""
    exact = {field.name: position for position, field in enumerate(fields)}
    plain = {plain_name(name): position for name, position in exact.items()}
    positions: list[int] = []
    for name in given:
        position = exact.get(name, plain.get(plain_name(name)))
        if position is None:
            advice = suggestion(name, exact) or " Declare it, or remove it from the file."
            raise ValueError(f"`{name}` is not a declared column.{advice}")
        if position in positions:
            raise ValueError(f"`{name}` appears twice.")
        positions.append(position)
    return positions
