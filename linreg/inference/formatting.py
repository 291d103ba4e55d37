"""Plain-text tables, on every runtime."""

from math import ceil, isfinite, isnan, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_MIN_BOUND_DIGIT_COUNT = 4
_WIDTH_DIGIT_COUNT = 3  # the digits of an interval's width that its bounds resolve


def escape_control_characters(text: str) -> str:
    """Return `text` with escapes for the characters that a terminal would act on."""
    return "".join([repr(c)[1:-1] if _is_control(c) else c for c in text])


def _is_control(character: str) -> bool:
    if character < " " or "\x7f" <= character < "\xa0":
        return True
    return "\u2028" <= character <= "\u202e"  # line separators and direction overrides


def format_column(
    heading: str, values: "Sequence[float] | None", digit_count: int
) -> list[str]:
    """Return `heading` and a cell per value; [] if there is no value but NaN."""
    if not values or all(map(isnan, values)):
        return []
    return [heading] + [_format_number(x, digit_count) for x in values]


def format_intervals(
    intervals: "Sequence[tuple[float, float]]", max_digit_count: int
) -> list[list[str]]:
    """Return the two columns of bounds of 95% `intervals`; [] if all are NaN."""
    if all([isnan(low) for low, _ in intervals]):
        return []
    low_cells = ["2.5%"]
    high_cells = ["97.5%"]
    for low, high in intervals:
        digit_count = _MIN_BOUND_DIGIT_COUNT
        width = high - low
        if width and isfinite(width):
            common_digits = log(max(abs(low), abs(high)) / width) / log(10)
            digit_count = max(digit_count, ceil(common_digits) + _WIDTH_DIGIT_COUNT)
        digit_count = min(digit_count, max_digit_count)
        low_cells.append(_format_number(low, digit_count))
        high_cells.append(_format_number(high, digit_count))
    return [low_cells, high_cells]


def _format_number(value: float, digit_count: int) -> str:
    if isnan(value):
        return ""
    return "%.*g" % (digit_count, value)


def join_columns(
    names: "Sequence[str]", columns: list[list[str]], heading: str = ""
) -> list[list[str]]:
    """Return the rows of a table: `names`, and then the nonempty `columns`."""
    name_column = [heading] + list(map(escape_control_characters, names))
    all_columns = [name_column] + [column for column in columns if column]
    return [list(row) for row in zip(*all_columns)]


def align_columns(rows: "Sequence[Sequence[str]]") -> str:
    """Return a table with its first column left-aligned, and the rest right-aligned."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = []
    for row in rows:
        padding = [" " * (width - len(cell)) for width, cell in zip(widths, row)]
        cells = [row[0] + padding[0]]
        cells += [spaces + cell for spaces, cell in zip(padding[1:], row[1:])]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)
