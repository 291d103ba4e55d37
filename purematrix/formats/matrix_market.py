"""Parse the Matrix Market exchange format.

    %%MatrixMarket matrix coordinate real general
    % rows, columns and entries; then a row, a column and a value per line
    2 2 1
    1 2 0.5

The `array` layout instead lists every value, column by column. A symmetric matrix
stores one triangle. Repeated coordinates are summed, as SciPy does.
"""

from ..errors import MatrixError, ShapeError
from ..numeric.dtypes import COMPLEX, get_dtype
from ..numeric.rational import make_fraction
from ..validation import is_finite
from .literals import make_complex, normalize_signs, parse_decimal
from .tokenizer import Token

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .._typing import Data, Entry

    Line = list[Token]
    Cells = dict[tuple[int, int], Entry]

_VALUE_COUNTS = {"pattern": 0, "integer": 1, "real": 1, "double": 1, "complex": 2}
_SYMMETRIES = ("general", "symmetric", "skew-symmetric", "hermitian")
_BANNER_CHOICES = (
    ("matrix",),
    ("coordinate", "array"),
    tuple(sorted(_VALUE_COUNTS)),
    _SYMMETRIES,
)
_MAX_INDEX_DIGITS = 18  # a longer size or index is rejected without conversion


def parse_matrix_market(text: str, max_size: int) -> "Data | None":
    """Return the rows in `text`, or None if no comment line is a Matrix Market banner.

    Raises MatrixError, with the line and the column, for invalid text and for more
    than `max_size` rows or columns.
    """
    lines = text.lstrip("\ufeff").split("\n")
    banner = _find_banner(lines)
    if not banner:
        return None
    layout, field, symmetry = _read_banner(banner)
    data_line_count = len(list(filter(_is_data_line, lines)))
    if not data_line_count:
        raise banner[0].make_error("the line with the size of the matrix is missing")
    data_lines = _generate_data_lines(lines)
    size_line = next(data_lines)
    sizes = _read_sizes(size_line, layout, symmetry, max_size)
    row_count, column_count, entry_count = sizes
    actual_count = data_line_count - 1
    if actual_count != entry_count:
        message = f"this size requires {entry_count} entries, but {actual_count} follow"
        raise size_line[0].make_error(message, ShapeError)

    if layout == "array":
        positions = _generate_positions(row_count, column_count, symmetry)
        cells = {
            position: _read_value(line, 0, field)
            for position, line in zip(positions, data_lines)
        }
    else:
        cells = _read_coordinates(data_lines, sizes, field, symmetry)
    zero = make_complex(0, 0) if field == "complex" else make_fraction(0, 1)
    rows = [[zero] * column_count for _ in range(row_count)]
    for (i, j), value in cells.items():
        if symmetry != "general":
            rows[j][i] = _compute_transposed_value(value, symmetry)
        rows[i][j] = value
    return tuple(map(tuple, rows))


def _split_line(line: str, line_number: int) -> "Line":
    tokens = []
    offset = 0
    for word in line.split():
        offset = line.index(word, offset)
        tokens.append(Token(word, line_number, offset + 1))
        offset += len(word)
    return tokens


def _find_banner(lines: list[str]) -> "Line":
    """Return the words of the banner, or an empty list."""
    for line_number, line in enumerate(lines, 1):
        words = line.replace("%", " ")
        if "%" in line and words.lower().split()[:1] == ["matrixmarket"]:
            return _split_line(words, line_number)
    return []


def _read_banner(banner: "Line") -> list[str]:
    """Return the layout, the field and the symmetry."""
    if len(banner) != 1 + len(_BANNER_CHOICES):
        raise banner[0].make_error(
            "expected a banner such as %%MatrixMarket matrix coordinate real general"
        )
    for token, choices in zip(banner[1:], _BANNER_CHOICES):
        if token.text.lower() not in choices:
            message = f"expected {' or '.join(choices)}, got {token.format_quoted()}"
            raise token.make_error(message)
    words = [token.text.lower() for token in banner[2:]]
    if words[:2] == ["array", "pattern"]:
        raise banner[3].make_error("a pattern requires the coordinate layout")
    return words


def _is_data_line(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "%", "#")


def _generate_data_lines(lines: list[str]) -> "Iterator[Line]":
    for line_number, line in enumerate(lines, 1):
        if _is_data_line(line):
            yield _split_line(line, line_number)


def _check_word_count(line: "Line", count: int) -> None:
    if len(line) != count:
        message = f"expected {count} numbers on this line, got {len(line)}"
        raise line[0].make_error(message)


def _read_integer(token: Token, name: str, minimum: int, maximum: int) -> int:
    text = token.text
    if len(text) <= _MAX_INDEX_DIGITS and not text.strip("0123456789"):
        if minimum <= int(text) <= maximum:
            return int(text)
    message = f"{name} must be from {minimum} to {maximum}, got {token.format_quoted()}"
    raise token.make_error(message, ShapeError)


def _read_sizes(
    line: "Line", layout: str, symmetry: str, max_size: int
) -> tuple[int, int, int]:
    """Return the numbers of rows, of columns and of stored entries."""
    _check_word_count(line, 2 if layout == "array" else 3)
    row_count = _read_integer(line[0], "the number of rows", 1, max_size)
    column_count = _read_integer(line[1], "the number of columns", 1, max_size)
    if symmetry != "general" and row_count != column_count:
        raise line[0].make_error(f"a {symmetry} matrix must be square", ShapeError)
    if layout == "coordinate":
        entry_count = _read_integer(line[2], "the number of entries", 0, max_size**2)
    elif symmetry == "general":
        entry_count = row_count * column_count
    elif symmetry == "skew-symmetric":
        entry_count = row_count * (row_count - 1) // 2
    else:
        entry_count = row_count * (row_count + 1) // 2
    return row_count, column_count, entry_count


def _generate_positions(
    row_count: int, column_count: int, symmetry: str
) -> "Iterator[tuple[int, int]]":
    """Yield the positions that the array layout stores, in its order."""
    for j in range(column_count):
        first_row = 0 if symmetry == "general" else j
        if symmetry == "skew-symmetric":
            first_row += 1
        for i in range(first_row, row_count):
            yield i, j


def _read_coordinates(
    lines: "Iterator[Line]", sizes: tuple[int, int, int], field: str, symmetry: str
) -> "Cells":
    cells: Cells = {}
    for line in lines:
        value = _read_value(line, 2, field)
        i = _read_integer(line[0], "the row", 1, sizes[0]) - 1
        j = _read_integer(line[1], "the column", 1, sizes[1]) - 1
        if symmetry != "general" and i != j and (j, i) in cells:
            raise line[0].make_error(
                f"a {symmetry} matrix stores one triangle, "
                f"but row {j + 1}, column {i + 1} is also listed"
            )
        if symmetry == "skew-symmetric" and i == j and value:
            raise line[0].make_error("a skew-symmetric matrix has a zero diagonal")
        if (i, j) in cells:
            value += cells[i, j]
            if not is_finite(value):
                raise line[0].make_error("this sum overflows the float range")
        cells[i, j] = value
    return cells


def _read_value(line: "Line", index_count: int, field: str) -> "Entry":
    """Return the value that follows `index_count` indices."""
    _check_word_count(line, index_count + _VALUE_COUNTS[field])
    parts = []
    try:
        for token in line[index_count:]:
            text = normalize_signs(token.text).lower()
            parts.append(parse_decimal(text.replace("d", "e")))  # Fortran writes 1D+00
        if field == "complex":
            return make_complex(*parts)
    except MatrixError as error:
        raise token.make_error(f"{token.format_quoted()} {error}") from None
    return parts[0] if parts else make_fraction(1, 1)


def _compute_transposed_value(value: "Entry", symmetry: str) -> "Entry":
    if symmetry == "skew-symmetric":
        return 0 - value  # -value can be -0.0
    if symmetry == "hermitian" and get_dtype(value) == COMPLEX:
        return complex(value.real, 0 - value.imag)
    return value
