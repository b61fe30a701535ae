"""Names, addresses and ids as people type them and as spreadsheets wrap them."""

import re
import unicodedata

MOST_CHARACTERS = 200

_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-=+@\d].*)""")
_NOTHING = re.compile(r"[-\u2013\u2014?.#`=_*]*|#?n/a|#[a-z/0]+[!?]", re.IGNORECASE)
# "Na" and "Null" are also names, so these words mean nothing only in other columns.
_NO_VALUE = re.compile(r"n\.?a\.?|nan|none|null|tb[acd]|unknown|pending|k\. ?a\.|keine|aucune?")
_PART = r"""[^\s@<>,;:()"\[\]]+"""
_ADDRESS = re.compile(rf"(?:[^<>]*<)?(?:mailto:)?({_PART}@{_PART}\.[\w-]*\w)>?[.,;]?")
_SUFFIX = re.compile(r"(?i:jr|sr|jnr|snr|ph\.?d|esq)\.?|II|III|IV|M\.?D\.?")
# What an old code page leaves of a name: lost letters, stray symbols or capitals, or only accents.
_GARBLED = re.compile(
    r"[\ufffd\xa1-\xa9\xac-\xb3\xb6\xb8\xb9\xbc-\xbf\xd7\xf7ƒ€™‰†‡•…\u02c6\u02dc\u201a\u2039\u203a]"
    r"|\?\w|[À-ÿ]{4}|[a-z][ÃŒŠŸŽ]|Ÿ[a-z]|[a-z][„”\u2013\u2014][a-z]|ø[áí]"
)
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)


def tidy(cell: str) -> str:
    text = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", cell)).split())
    if wrapped := _KEPT_AS_TEXT.fullmatch(text):
        text = wrapped[1] or wrapped[2] or ""
    return "" if _NOTHING.fullmatch(text) else text


def identifier(cell: str) -> str:
    """An id, a login or an address. Brightspace puts # before them."""
    text = unicodedata.normalize("NFKC", tidy(cell)).removeprefix("#").strip()
    return "" if _NO_VALUE.fullmatch(text.lower()) else re.sub(r"^(\d+)[.,]00?$", r"\1", text)


def is_rounded(student_id: str) -> bool:
    return _ROUNDED.fullmatch(student_id) is not None


def is_garbled(name: str) -> bool:
    return _GARBLED.search(name) is not None


def address_in(cell: str) -> str | None:
    if "@" not in cell or len(cell) > 2 * MOST_CHARACTERS:
        return None
    found = _ADDRESS.fullmatch(identifier(cell).lower())
    return found[1] if found else None


def name_beside_address(cell: str) -> str:
    """From `Ada Lovelace <ada@example.edu>`, as mail programs copy it."""
    return cell.partition("<")[0].strip(' "') if "<" in cell else ""


def given_name_first(name: str, *, family_first: bool = False) -> str:
    """For a name in one cell. `family_first` is for a heading such as "Nom Prénom"."""
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    parts = [part for part in parts if part not in suffixes]
    if len(parts) == 1 and family_first:
        parts = _family_and_given(parts[0].split())
    if len(parts) > 2:
        return name
    return ", ".join([" ".join(reversed(parts)), *suffixes])


def _family_and_given(words: list[str]) -> list[str]:
    capitals = next((count for count, word in enumerate(words) if not word.isupper()), 0)
    cut = capitals or (1 if len(words) == 2 else 0)
    return [" ".join(words[:cut]), " ".join(words[cut:])] if cut else [" ".join(words)]
