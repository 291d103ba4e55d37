"""The reduced row echelon form and the null space.

For ints and Fractions they are exact, from `bareiss`. For real or complex floats,
`rank` selects independent rows, and those are reduced in fixed point.
"""

from .. import linalg
from ..kernels.portable import make_identity
from ..numeric.dtypes import FLOAT, FRACTION, QUOTIENT_DTYPES, convert_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from .._typing import Data, Rows, Vector


def compute_rref(rows: "Rows", dtype: int, rounding: float) -> "Data":
    """Return the reduced row echelon form of a nonempty matrix."""
    pivot_rows = _find_pivot_rows(rows, dtype, rounding, limit_growth=False)
    result = [[0] * j + list(pivot_rows[j][j:]) for j in sorted(pivot_rows)]
    result += [[0] * len(rows[0])] * (len(rows) - len(pivot_rows))
    return convert_rows(result, QUOTIENT_DTYPES[dtype])


def compute_null_space(rows: "Rows", dtype: int, rounding: float) -> "Data":
    """Return one column per free unknown, with that unknown 1 and the other ones 0."""
    pivot_rows = _find_pivot_rows(rows, dtype, rounding, limit_growth=True)
    free_columns = [j for j in range(len(rows[0])) if j not in pivot_rows]
    basis = []
    for i in range(len(rows[0])):
        if i in pivot_rows:
            basis.append([0 - pivot_rows[i][j] for j in free_columns])  # no -0.0
        else:
            basis.append([1 if i == j else 0 for j in free_columns])
    return convert_rows(basis, QUOTIENT_DTYPES[dtype])


def _find_pivot_rows(
    rows: "Rows", dtype: int, rounding: float, *, limit_growth: bool
) -> "Mapping[int, Vector]":
    """Map the index of each pivot column to the reduced row that has its 1 there."""
    if dtype == FRACTION and any(hasattr(x, "radicand") for row in rows for x in row):
        return _reduce_surds(rows)
    if dtype < FLOAT:
        is_wide = len(rows) < len(rows[0])
        if is_wide or not linalg.rank.has_clearly_full_rank(rows, dtype):
            return _reduce_exactly(rows, dtype)
    else:
        tableau = linalg.rank.find_dependencies(rows, rounding)
        if tableau:
            tableau.eliminate_in_order(limit_growth=limit_growth)
            return tableau.extract_rows()
    return dict(enumerate(make_identity(len(rows[0]))))


def _reduce_surds(rows: "Rows") -> "Mapping[int, Vector]":
    """Reduce the A - value I of `eigenspaces`, which has no common denominator."""
    reduced_rows: list[Vector] = list(convert_rows(rows, FRACTION))
    operations = linalg.row_reduction.generate_row_operations(
        reduced_rows, len(rows[0])
    )
    pivot_columns = [j for kind, _, j, _ in operations if kind == "pivot"]
    return dict(zip(pivot_columns, reduced_rows))


def _reduce_exactly(rows: "Rows", dtype: int) -> "Mapping[int, Vector]":
    """Express the free columns in the pivot columns, by fraction-free elimination."""
    bareiss = linalg.bareiss
    width = len(rows[0])
    integer_rows, _ = bareiss.scale_rows_to_integers(rows, dtype)
    pivot_rows, pivot_columns, _ = bareiss.compute_echelon_form(integer_rows, width)
    if not pivot_rows:
        return {}
    free_columns = [j for j in range(width) if j not in pivot_columns]
    system = []  # [pivot columns | free columns], with each row from its pivot on
    for k, row in enumerate(pivot_rows):
        padded = [0] * pivot_columns[k] + list(row)
        system.append([padded[j] for j in pivot_columns[k:] + free_columns])
    numerators, denominator = bareiss.substitute_backward(system)

    divide = bareiss.get_divider(dtype)
    reduced_rows = {}
    for k, pivot_column in enumerate(pivot_columns):
        reduced_row = [0] * width
        reduced_row[pivot_column] = 1
        for j, column in zip(free_columns, numerators):
            reduced_row[j] = divide(column[k], denominator)
        reduced_rows[pivot_column] = reduced_row
    return reduced_rows
