"""The primitives as loops. They specify the tuned forms, and run on every runtime."""

from math import sqrt

from ..runtime import can_import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._typing import Data, Entry, FloatRows, FloatVector, Rows, Vector

if can_import("operator", "add", "mul", "sub", "truediv"):
    from operator import add, mul, sub, truediv
else:
    add = lambda x, y: x + y  # noqa: E731
    sub = lambda x, y: x - y  # noqa: E731
    mul = lambda x, y: x * y  # noqa: E731
    truediv = lambda x, y: x / y  # noqa: E731

OPERATORS = {"+": add, "-": sub, "*": mul, "/": truediv}


def make_identity(size: int) -> "Data":
    """Return the rows of the integer identity matrix."""
    zeros = (0,) * size
    return tuple([zeros[:i] + (1,) + zeros[i + 1 :] for i in range(size)])


def dot(a: "Iterable[Entry]", b: "Iterable[Entry]") -> "Entry":
    """Return the sum of a[i] * b[i], over the length of the shorter operand."""
    return sum(map(mul, a, b))


def norm(vector: "FloatVector") -> float:
    """Return the Euclidean norm, without overflow or underflow in the squares."""
    largest = max(map(abs, vector)) if vector else 0.0
    if not largest:
        return 0.0
    total = 0.0
    for x in vector:
        ratio = abs(x / largest)
        total += ratio * ratio
    return float(largest * sqrt(total))


def compute_dot_table(rows: "Rows", columns: "Rows") -> "Data":
    """Return the matrix product: entry (i, j) is rows[i] . columns[j]."""
    return tuple([tuple([dot(row, column) for column in columns]) for row in rows])


def apply_entrywise(symbol: str, left: "Rows", right: "Rows") -> "Data":
    """Apply the operator `symbol` (+, -, * or /) to corresponding entries."""
    operator = OPERATORS[symbol]
    return tuple([tuple(map(operator, a, b)) for a, b in zip(left, right)])


def apply_scalar(symbol: str, rows: "Rows", scalar: "Entry") -> "Data":
    """Apply the operator `symbol` to each entry, with `scalar` as the right operand."""
    operator = OPERATORS[symbol]
    return tuple([tuple(map(operator, row, [scalar] * len(row))) for row in rows])


def subtract_dots(
    values: "Vector", factors: "Vector", vectors: "Rows"
) -> "list[Entry]":
    """Return values[i] - factors . vectors[i] for each i."""
    return [x - dot(factors, vector) for x, vector in zip(values, vectors)]


def subtract_multiples(
    rows: "Rows", factors: "Vector", pivot_row: "Vector"
) -> "list[list[Entry]]":
    """Return rows[i] - factors[i] * pivot_row for each i: one step of elimination."""
    return [
        [x - factor * y for x, y in zip(row, pivot_row)]
        for row, factor in zip(rows, factors)
    ]


def _subtract_products(value: "Entry", left: "Vector", right: "Vector") -> "Entry":
    """Return value - left . right, rounded term by term as the generated code is."""
    for x, y in zip(left, right):
        value -= x * y
    return value


def compute_crout_column(
    rows: "Rows", lower_rows: "Rows", upper_column: "Vector"
) -> "list[Entry]":
    """Return rows[i][k] - lower_rows[i] . upper_column, for k = len(upper_column)."""
    k = len(upper_column)
    return [
        _subtract_products(row[k], lower_row, upper_column)
        for row, lower_row in zip(rows, lower_rows)
    ]


def compute_crout_row(
    row: "Vector", lower_row: "Vector", upper_columns: "list[list[Entry]]"
) -> "list[Entry]":
    """Return row[j] - lower_row . upper_columns[j], and append it to that column."""
    for x, upper_column in zip(row, upper_columns):
        upper_column.append(_subtract_products(x, lower_row, upper_column))
    return [upper_column[-1] for upper_column in upper_columns]


def affine(
    rows: "FloatRows", center: "FloatVector", coefficients: "FloatVector", offset: float
) -> list[float]:
    """Return offset + coefficients . (row - center) for each row, summed in order."""
    results = []
    for row in rows:
        if len(row) != len(coefficients):
            raise ValueError(f"expected {len(coefficients)} values, got {len(row)}")
        total = offset
        for x, origin, coefficient in zip(row, center, coefficients):
            total += coefficient * (x - origin)
        results.append(total)
    return results
