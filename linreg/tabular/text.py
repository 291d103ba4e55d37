"""Normalization of cell text for matching, and its formatting for messages."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_QUOTED_LENGTH = 40
MAX_LISTED_NAMES = 12


def collapse_whitespace(text: str) -> str:
    """Strip `text`, and replace each run of whitespace with one space."""
    return " ".join(text.split())


def normalize_text(text: str) -> str:
    """Return a key that ignores case, spacing and the Unicode normalization form.

    >>> normalize_text(" Living  AREA")
    'living area'
    """
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFKC", text)
        text = text.replace("\u200b", "").replace("\ufeff", "")
    return collapse_whitespace(text.casefold())


def normalize_name(name: str) -> str:
    """Return the key of a column name, in which an underscore equals a space."""
    return normalize_text(name.replace("_", " ")).removeprefix("# ")


def normalize_level(level: str) -> str:
    """Return the key of a category level, which ignores a trailing period."""
    return normalize_text(level).removesuffix(".")


def quote_cell(cell: str) -> str:
    """Return the repr of `cell`, truncated to MAX_QUOTED_LENGTH characters."""
    if len(cell) > MAX_QUOTED_LENGTH:
        cell = cell[: MAX_QUOTED_LENGTH - 3] + "..."
    return repr(cell)


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by the singular or the plural of `noun`.

    >>> format_count(1, "row"), format_count(1200, "row")
    ('1 row', '1,200 rows')
    """
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def suggest_name(name: str, known_names: Sequence[str]) -> str:
    """Return a hint with the closest match to `name`, or else with `known_names`.

    >>> suggest_name("prize", ["area", "price"])
    "did you mean 'price'?"
    """
    import difflib

    key = normalize_text(name)
    names_by_key = {normalize_text(known): known for known in known_names}
    matches = difflib.get_close_matches(key, names_by_key, n=1)
    if not matches:
        matches = [known_key for known_key in names_by_key if key in known_key]
    if matches:
        return f"did you mean {names_by_key[matches[0]]!r}?"
    listed_names = [quote_cell(known) for known in known_names[:MAX_LISTED_NAMES]]
    if len(known_names) > MAX_LISTED_NAMES:
        listed_names.append("...")
    return "expected one of " + ", ".join(listed_names)
