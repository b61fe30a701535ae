"""Numbers as people write them."""

import re
from decimal import Decimal

_GROUP_GAPS = re.compile(r"(?<=\d)[ '\u2019\u00a0\u202f](?=\d{3}(?!\d))")
_NOT_FINITE = re.compile(r"nan|[+-]?inf(inity)?", re.IGNORECASE)
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?((\d+|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d{{1,3}})?"
    )
    for mark, group in (".,", ",.")
}


def readings(text: str) -> dict[str, Decimal]:
    """The number that `text` stands for under each decimal mark that fits it."""
    text = _GROUP_GAPS.sub("", text.strip().replace("\u2212", "-"))
    if _NOT_FINITE.fullmatch(text):
        return dict.fromkeys(_SPELLINGS, Decimal(text))
    return {
        mark: Decimal(text.replace("," if mark == "." else ".", "").replace(",", "."))
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(text)
    }


def parse_number(text: str, mark: str | None) -> Decimal:
    found = readings(text)
    if not found:
        raise ValueError(
            "is not a number. Leave out units and symbols; "
            "if it stands for a missing value, list it in `null_values`."
        )
    if mark is None and len(set(found.values())) > 1:
        raise ValueError(
            f'could be {found["."]} or {found[","]}. Set `decimal_mark` to "." or ",".'
        )
    if mark is not None and mark not in found:
        raise ValueError(
            f"does not use {mark!r} as its decimal mark, as the rest of the file does."
        )
    return found[mark] if mark else next(iter(found.values()))
