"""Parsing of numbers with either decimal mark, digit groups, a currency or a unit.

A cell such as "1,234" has one value for each decimal mark. The parser returns both, and
ColumnTypeResolver selects the mark from the evidence of the entire column.

The patterns are strings, so that a file of unformatted numbers never compiles them.
"""

from __future__ import annotations

import re
from functools import lru_cache
from math import isfinite

from .shapes import CELL_SEPARATOR, extract_digits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from .missing import MissingMarkers

DECIMAL_MARKS = (".", ",")
MAX_NUMBER_LENGTH = 400  # The largest float has 309 digits.

# A spreadsheet's accounting format writes 0 as a padded dash, with any currency.
ACCOUNTING_ZERO = " -   "

_CURRENCY_CODES = "USD|EUR|GBP|CHF|JPY|CNY|INR|BRL|CAD|AUD|SEK|NOK|DKK|PLN|zł|Kč"
_CURRENCY = rf"(?:[A-Z]{{0,2}}\$|[€£¥₹₩₽₺₪₫₱₦฿]|{_CURRENCY_CODES}|kr\.?|Rs\.?)"
_NUMBER = (
    r"(?P<leading_sign>[-+]?) ?"
    rf"(?P<prefix>{_CURRENCY}|%)? ?"
    r"(?P<inner_sign>[-+]?) ?"
    r"(?P<digits>[\d.,](?:[\d.,' ]*[\d.,])?)"
    r"(?P<exponent>[eE][-+]?\d+)?"
    r"(?P<trailing_sign>-?)"
    rf"(?: ?(?P<symbol>{_CURRENCY}|%|°[CF]?)|(?<![.,]) (?P<word>[^\W\d][\w/]{{0,7}}))?"
)
_CURRENCY_DASH = rf"(?P<prefix>{_CURRENCY}) *-|- *(?P<suffix>{_CURRENCY})"
_PARENTHESIZED = r"([^()\d-]*)\(([^()-]*)\)"  # A negative number in accounting format.

# G stands for the group separator, and D for the decimal mark.
_DIGITS_TEMPLATE = (
    r"(\d*"  # 1234567
    r"|[1-9]\d{0,2}(?:[G' ]\d{3})+"  # 1,234,567
    r"|[1-9]\d?(?:G\d\d)+G\d{3})"  # 12,34,567
    r"(D\d*)?"
)
_DIGITS_BY_MARK = {
    ".": _DIGITS_TEMPLATE.replace("G", ",").replace("D", r"\."),
    ",": _DIGITS_TEMPLATE.replace("G", r"\.").replace("D", ","),
}
# Matches a mark, D, that cannot be a thousands separator.
_DECISIVE_MARK_TEMPLATE = (
    r"D(?:(?!\d{3}\s*(?:\0|$))"  # It is not followed by exactly three digits,
    r"|(?<![1-9]D)(?<![1-9]\dD)(?<![1-9]\d\dD)"  # or it follows no nonzero digit,
    r"|(?<=0\dD)(?<!\d{3}D)|(?<=0\d\dD)"  # or its digits have a leading zero,
    r"|(?<=\d{4}D))"  # or it follows more than three digits.
)

# Typographic minus signs, spaces and apostrophes, and the full-width forms of ASCII.
_FULL_WIDTH_OFFSET = 0xFEE0
_TO_ASCII = {
    **str.maketrans("−–\xa0\u202f\u2009’", "--   '"),
    **{code + _FULL_WIDTH_OFFSET: code for code in range(ord("!"), ord("~") + 1)},
}


class NumberParts:
    """The `sign`, the `digits` with their marks, the `exponent` and the `unit`."""

    __slots__ = ("digits", "exponent", "sign", "unit")

    def __init__(
        self, sign: str, digits: str, exponent: str = "", unit: str = ""
    ) -> None:
        self.sign = sign
        self.digits = digits
        self.exponent = exponent
        self.unit = unit


class ParsedNumber:
    """The `values` of a cell by decimal mark, and its `unit` ("" if it has none)."""

    __slots__ = ("unit", "values")

    def __init__(self, values: dict[str, float], unit: str) -> None:
        self.values = values
        self.unit = unit


def is_currency(unit: str) -> bool:
    """Return whether `unit` is a currency symbol or code."""
    return re.fullmatch(_CURRENCY, unit) is not None


def normalize_unit(unit: str) -> str:
    """Return a key that is equal for the singular and the plural of a word.

    >>> normalize_unit("years"), normalize_unit("ms"), normalize_unit("km/s")
    ('year', 'ms', 'km/s')
    """
    if len(unit) > 2 and unit.isalpha():
        return unit.removesuffix("s")
    return unit


def is_infinity(cell: str) -> bool:
    """Return whether `cell` is an infinite value, as R, NumPy and pandas write it."""
    return cell.strip().lstrip("+-").lower() in ("inf", "infinity")


@lru_cache(4096)
def parse_number(cell: str) -> ParsedNumber | None:
    """Parse `cell` with each decimal mark. Return None if it is not a finite number.

    >>> parse_number("1,234").values
    {'.': 1234, ',': 1.234}
    >>> number = parse_number("(€ 1.234,5)")
    >>> number.values, number.unit
    ({',': -1234.5}, '€')
    """
    parts = split_number(cell)
    if parts is None:
        return None
    values = {}
    for decimal_mark in DECIMAL_MARKS:
        value = _convert_parts(parts, decimal_mark)
        if value is not None:
            values[decimal_mark] = value
    if not values:
        return None
    return ParsedNumber(values, parts.unit)


def parse_similar_numbers(
    cells: Sequence[str], decimal_mark: str
) -> Sequence[float | None]:
    """Return the values with `decimal_mark` of a group of `group_cells`.

    >>> parse_similar_numbers(["($1,250.50)", "($3,000.25)"], ".")
    [-1250.5, -3000.25]
    """
    parts = split_number(cells[0])
    if parts is None or _convert_parts(parts, decimal_mark) is None:
        return [None] * len(cells)
    sign = -1 if parts.sign == "-" else 1
    integers = map(int, extract_digits(cells))
    _, has_fraction, fraction = parts.digits.partition(decimal_mark)
    if not has_fraction:
        return [sign * integer for integer in integers]
    # A quotient of ints is correctly rounded, as the result of `float` is.
    divisor: int = sign * 10 ** len(fraction)
    return [integer / divisor for integer in integers]


def split_number(cell: str) -> NumberParts | None:
    """Return the parts of `cell`, or None if it lacks the syntax of a number."""
    if cell == ACCOUNTING_ZERO:
        return NumberParts("", "0")
    text = cell if cell.isascii() else cell.translate(_TO_ASCII)
    text = " ".join(text.split())
    if "-" in text and (match := re.fullmatch(_CURRENCY_DASH, text)):
        return NumberParts("", "0", unit=match["prefix"] or match["suffix"])
    # Spreadsheets export a number that is formatted as text as '12 or ="12".
    text = text.lstrip("'").removeprefix('="').removesuffix('"')
    sign = ""
    if text.endswith(")") and (match := re.fullmatch(_PARENTHESIZED, text)):
        text = match[1] + match[2]
        sign = "-"
    if len(text) >= MAX_NUMBER_LENGTH:
        return None
    if text.removeprefix("-").replace(".", "", 1).isdecimal() and not sign:
        # Compiling _NUMBER would take longer than reading a small file.
        sign = "-" if text.startswith("-") else ""
        return NumberParts(sign, text.removeprefix("-"))
    match = re.fullmatch(_NUMBER, text)
    if match is None:
        return None

    parts = match.groupdict("")
    sign += parts["leading_sign"] + parts["inner_sign"] + parts["trailing_sign"]
    suffix = parts["symbol"] or parts["word"]
    if len(sign) > 1 or (parts["prefix"] and suffix):
        return None
    unit = parts["prefix"] or suffix
    return NumberParts(sign, parts["digits"], parts["exponent"], unit)


def _convert_parts(parts: NumberParts, decimal_mark: str) -> float | None:
    """Return the value, or None if the digits are invalid with `decimal_mark`."""
    match = re.fullmatch(_DIGITS_BY_MARK[decimal_mark], parts.digits)
    if match is None or parts.digits == decimal_mark:
        return None
    grouped_digits, fraction = match.groups("")
    integer_digits = re.sub(r"\D", "", grouped_digits)
    if parts.exponent and integer_digits != grouped_digits:
        return None  # Scientific notation has no thousands separators.
    value = float(f"{parts.sign}{integer_digits}.{fraction[1:]}{parts.exponent}")
    if not isfinite(value):
        return None
    if fraction or parts.exponent:
        return value
    return int(parts.sign + integer_digits)


def find_decimal_mark(text: str) -> str:
    """Return the first of DECIMAL_MARKS that occurs in `text`, or ""."""
    for decimal_mark in DECIMAL_MARKS:
        if decimal_mark in text:
            return decimal_mark
    return ""


def parse_unformatted_numbers(
    cells: Sequence[str], text: str, missing: MissingMarkers
) -> list[float | None] | None:
    """Parse a column of unformatted numbers at the speed of `float`.

    `text` is `cells` joined by CELL_SEPARATOR. The decimal mark is
    `find_decimal_mark(text)`. Returns the values, with None for a missing value, or
    None if any cell requires `parse_number`.
    """
    if "_" in text or not text.isascii():  # `float` accepts 1_000.
        return None
    decimal_mark = find_decimal_mark(text)
    if decimal_mark == ",":
        cells = text.replace(",", ".").split(CELL_SEPARATOR)
    convert: Callable[[str], float] = int
    if decimal_mark or "e" in text or "E" in text:
        convert = float

    values: list[float | None]
    try:
        values = list(map(convert, cells))
        numbers: Iterable[float] = values  # type: ignore[assignment]
    except ValueError:
        markers = missing.common_spellings
        try:
            values = [None if cell in markers else convert(cell) for cell in cells]
        except ValueError:
            return None
        numbers = filter(None, values)
    try:
        # The sum is finite only if every value is.
        if not isfinite(sum(numbers, 0.0)):
            return None
    except OverflowError:
        return None
    sentinels = missing.sentinels
    if not sentinels:
        return values
    if decimal_mark and find_decisive_mark(text, decimal_mark) is None:
        # If the mark separates thousands, its cells are 1000 times as large.
        candidates = {*sentinels, *(sentinel / 1000 for sentinel in sentinels)}
        if not candidates.isdisjoint(values):
            return None
    return [None if value in sentinels else value for value in values]


def find_decisive_mark(text: str, decimal_mark: str) -> int | None:
    """Return the offset of the first mark that cannot be a thousands separator.

    `text` is unformatted numbers joined by CELL_SEPARATOR. Returns None if each
    `decimal_mark` is ambiguous.
    """
    pattern = _DECISIVE_MARK_TEMPLATE.replace("D", re.escape(decimal_mark))
    match = re.search(pattern, text)
    if match is None:
        return None
    return match.start()
