"""Finds the list of people in a file: its sheet, and its header below any title."""

from dataclasses import dataclass
from itertools import zip_longest

from app.content.rows.records import HEADER_WITHIN_LINES
from app.lms.files.cells import address_in
from app.lms.files.headings import header_strength
from app.lms.files.sheets import Row, Sheet, Text, UnusableFile, read_sheets


class SeveralSheets(UnusableFile):
    def __init__(self, names: list[str]) -> None:
        super().__init__(f"Several sheets list people: {', '.join(names)}. Choose one sheet.")
        self.names = names


@dataclass(frozen=True, slots=True)
class Table:
    header: list[str]  # blank cells if the file has none
    header_line: int  # 0 if the file has none
    rows: list[Row]
    text: Text | None

    def column(self, place: int) -> list[str]:
        return [cells[place].strip() if place < len(cells) else "" for _, cells in self.rows]

    def title(self, place: int) -> str:
        return " ".join(self.header[place].split()) or f"Column {place + 1}"


def read_table(data: bytes, sheet: str | None = None) -> Table:
    tables = {each.name: _table(each) for each in read_sheets(data) if each.rows}
    if not tables:
        raise UnusableFile("This file is empty.")
    if sheet and list(tables) != [""]:
        if sheet not in tables:
            raise UnusableFile(f"There is no sheet “{sheet}”. There are: {', '.join(tables)}.")
        return tables[sheet]
    # A sheet of notes may have a "Name" too, but seldom an id or an address beside it.
    fit = {name: (bool(x.rows), min(header_strength(x.header), 2)) for name, x in tables.items()}
    best = [name for name in tables if fit[name] == max(fit.values())]
    if len(best) > 1:
        raise SeveralSheets(best)
    return tables[best[0]]


def _table(sheet: Sheet) -> Table:
    top = [cells for _, cells in sheet.rows[:HEADER_WITHIN_LINES]]
    headers = list(map(_with_cells_above, top, [[], *top]))
    # A row with an address is a person, even if their role or their name reads like a heading.
    addressed = [any(map(address_in, cells)) for cells in top]
    fits = [
        (header_strength(header), _count_filled(cells) > 1)
        if header_strength(cells) and not is_person
        else (0, False)
        for header, cells, is_person in zip(headers, top, addressed, strict=True)
    ]
    if max(fits)[0]:
        at = fits.index(max(fits))
        header = headers[at]
    else:
        # In a language that we do not know, the header is the first full row.
        counts = list(map(_count_filled, top))
        at = counts.index(max(counts))
        header = top[at]
        if any(addressed[: at + 1]) or any(cell.strip().isdigit() for cell in header):
            return Table(
                [""] * max(len(cells) for _, cells in sheet.rows), 0, sheet.rows, sheet.text
            )
    rows = sheet.rows[at + 1 :]
    if sheet.text is None:  # a workbook does not store the empty cells that end a row
        header = header + [""] * (max(len(cells) for _, cells in sheet.rows) - len(header))
    return Table(header, sheet.rows[at][0], rows, sheet.text)


def _with_cells_above(cells: list[str], above: list[str]) -> list[str]:
    """In a header of two rows, a heading that spans both stands in the upper one."""
    if _count_filled(above) < 2 or not header_strength(above):
        return cells
    return [
        cell if cell.strip() else upper for cell, upper in zip_longest(cells, above, fillvalue="")
    ]


def _count_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
