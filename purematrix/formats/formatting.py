"""Format matrices as text, Python source and LaTeX. Large ones are abbreviated.

A nonzero `bar_index` draws a vertical bar before that column, as in [A | b].
"""

from ..numeric.dtypes import COMPLEX, FLOAT, get_dtype
from ..numeric.dyadic import bit_length

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import Entry, Rows
    from ..numeric.surd import Surd

_MAX_ROWS = 20
_MAX_COLUMNS = 12
_EDGE_COUNT = 4  # the rows or columns that an abbreviation shows at each end
_MAX_REPR_WIDTH = 70  # of the rows of a one-line repr
# CPython's `str` rejects an int with more digits than a limit, which is at least 640.
_MAX_STR_BITS = 2000


def _format_integer(n: int) -> str:
    """Return `str(n)` for an int of any length, by halving its digits recursively."""
    if bit_length(n) <= _MAX_STR_BITS:
        return str(n)
    if n < 0:
        return "-" + _format_integer(-n)
    low_digit_count = bit_length(n) * 3 // 20  # a bit is 0.301 digits
    high, low = divmod(n, 10**low_digit_count)
    low_text = _format_integer(low)
    return _format_integer(high) + "0" * (low_digit_count - len(low_text)) + low_text


def _format_entry_repr(x: "Entry") -> str:
    if isinstance(x, int):
        return _format_integer(x)
    if get_dtype(x) >= FLOAT:
        return repr(x)
    numerator = _format_integer(x.numerator)
    return f"Fraction({numerator}, {_format_integer(x.denominator)})"


def format_number(x: "Entry") -> str:
    """Return an exact number in full, and a float to 6 significant digits."""
    if type(x) is float:
        return "%.6g" % (x + 0.0)  # the addition converts -0.0 to 0.0
    if isinstance(x, int):
        return _format_integer(x)
    if get_dtype(x) == COMPLEX:
        sign = "-" if x.imag < 0 else "+"
        return f"{format_number(x.real)}{sign}{format_number(abs(x.imag))}j"
    if hasattr(x, "radicand"):  # importing Surd would load `fractions`
        return _format_surd(x, latex=False)
    if x.denominator == 1:
        return _format_integer(x.numerator)
    return f"{_format_integer(x.numerator)}/{_format_integer(x.denominator)}"


def format_number_latex(x: "Entry") -> str:
    """Return `format_number(x)` as LaTeX."""
    if hasattr(x, "radicand"):
        return _format_surd(x, latex=True)
    if get_dtype(x) == COMPLEX:
        sign = "-" if x.imag < 0 else "+"
        real = format_number_latex(x.real)
        return f"{real} {sign} {format_number_latex(abs(x.imag))}i"
    text = format_number(x)
    if "/" in text:
        sign = "-" if x < 0 else ""
        numerator, denominator = text.lstrip("-").split("/")
        return "%s\\frac{%s}{%s}" % (sign, numerator, denominator)
    if "e" in text:
        mantissa, exponent = text.split("e")
        return "%s \\times 10^{%d}" % (mantissa, int(exponent))
    return text


def _format_surd(x: "Surd", *, latex: bool) -> str:
    """Return a form such as `(1 + sqrt(5))/2`, `2*sqrt(3)` or `1 - 2i`."""
    a, b, denominator = x.to_integers()
    factors = []
    if abs(b) != 1:
        factors.append(_format_integer(abs(b)))
    if x.radicand != -1:
        template = "\\sqrt{%s}" if latex else "sqrt(%s)"
        factors.append(template % _format_integer(abs(x.radicand)))
    if x.radicand < 0:
        factors.append("i")
    separator = "" if latex or x.radicand == -1 else "*"
    text = separator.join(factors)
    if a:
        sign = "-" if b < 0 else "+"
        text = f"{_format_integer(a)} {sign} {text}"
    elif b < 0:
        text = "-" + text
    if denominator == 1:
        return text
    if latex:
        return "\\frac{%s}{%s}" % (text, _format_integer(denominator))
    if a:
        text = f"({text})"
    return f"{text}/{_format_integer(denominator)}"


def _select_visible(count: int, limit: int, bar_index: int = 0) -> "list[int | None]":
    """Return the indices to print, with None for each gap. A bar stays visible."""
    if count <= limit:
        return list(range(count))
    indices: list[int | None] = []
    for i in range(count):
        is_at_edge = i < _EDGE_COUNT or i >= count - _EDGE_COUNT
        if is_at_edge or bar_index - 1 <= i <= bar_index:
            indices.append(i)
        elif indices[-1] is not None:
            indices.append(None)
    return indices


def _format_cells(
    rows: "Rows",
    format_entry: "Callable[[Entry], str]",
    ellipsis: str,
    bar_index: int = 0,
    *,
    abbreviate: bool = True,
) -> tuple[list[list[str]], int]:
    """Return the visible cells, and the number of visible columns before the bar."""
    row_limit = _MAX_ROWS if abbreviate else len(rows)
    column_limit = _MAX_COLUMNS if abbreviate else len(rows[0])
    columns = _select_visible(len(rows[0]), column_limit, bar_index)
    cells = []
    for i in _select_visible(len(rows), row_limit):
        if i is None:
            cells.append([ellipsis] * len(columns))
        else:
            row = rows[i]
            cells.append(
                [ellipsis if j is None else format_entry(row[j]) for j in columns]
            )
    return cells, columns.index(bar_index)


def _format_shape_note(rows: "Rows") -> str:
    """Return the shape if the matrix is abbreviated, and otherwise an empty string."""
    if len(rows) > _MAX_ROWS or len(rows[0]) > _MAX_COLUMNS:
        return f"({len(rows)} x {len(rows[0])})"
    return ""


def format_text(rows: "Rows", bar_index: int = 0, *, abbreviate: bool = True) -> str:
    """Return the matrix as lines of right-aligned columns."""
    if not (rows and rows[0]):
        return "[ ]"
    cells, left_count = _format_cells(
        rows, format_number, "...", bar_index, abbreviate=abbreviate
    )
    fields = [f"%{max(map(len, column))}s" for column in zip(*cells)]
    template = "  ".join(fields[left_count:])
    if left_count:
        template = "  ".join(fields[:left_count]) + " | " + template
    lines = ["[ " + template % tuple(row) + " ]" for row in cells]
    note = _format_shape_note(rows)
    if abbreviate and note:
        lines.append(note)
    return "\n".join(lines)


def format_repr(rows: "Rows") -> str:
    """Return the matrix as a call of its constructor."""
    if not (rows and rows[0]):
        return f"Matrix({[[] for _ in rows]})"
    cells, _ = _format_cells(rows, _format_entry_repr, "...")
    lines = ["[" + ", ".join(row) + "]" for row in cells]
    separator = ", "
    if sum(map(len, lines)) >= _MAX_REPR_WIDTH:
        separator = ",\n" + " " * len("Matrix([")
    return f"Matrix([{separator.join(lines)}]) {_format_shape_note(rows)}".rstrip()


def format_latex(rows: "Rows", bar_index: int = 0, *, abbreviate: bool = True) -> str:
    """Return the matrix as a LaTeX array, for use in math mode."""
    cells = [[""]]
    left_count = 0
    if rows and rows[0]:
        cells, left_count = _format_cells(
            rows, format_number_latex, "\\cdots", bar_index, abbreviate=abbreviate
        )
    layout = "r" * (len(cells[0]) - left_count)
    if left_count:
        layout = "r" * left_count + "|" + layout
    body = " \\\\ ".join([" & ".join(row) for row in cells])
    return "\\left[\\begin{array}{%s} %s \\end{array}\\right]" % (layout, body)
