"""The one decision on rank, shared by `rank`, `rref`, `null_space`, `lstsq` and `pinv`.

For ints and Fractions it is exact. For floats, real or complex, the first of these that
applies decides:

    a small condition number   full rank, after n^3 / 3 float multiplications
    `singularity`              whether a square matrix is regular, as for `inverse`
    `tableau`                  any other rank, by elimination in fixed point
"""

from .. import linalg
from ..errors import MatrixError, SingularMatrixError
from ..kernels.tuned import MAX_UNROLLED_SIZE
from ..numeric.dtypes import COMPLEX, FLOAT, convert_rows, get_dtype
from .float_solve import MAX_CONDITION, MAX_FAST_ROUNDING, try_inverse
from .lu import LUFactors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Rows
    from .equilibration import Equilibration
    from .tableau import Tableau

_MIN_FLOAT_TEST_SIZE = 11  # below it, exact elimination is as fast as one in floats
# The condition number of an ordinary matrix grows with its size. From here on, so does
# the limit of the first test.
_MIN_LARGE_SIZE = 32


def compute_rank(rows: "Rows", dtype: int, rounding: float) -> int:
    """Return the rank of a nonempty matrix, whose source data has this `rounding`."""
    if dtype >= FLOAT:
        if len(rows) < len(rows[0]) and _is_well_conditioned(rows, rounding):
            return len(rows)
        tableau = find_dependencies(rows, rounding)
        return len(tableau.pivot_columns) if tableau else len(rows[0])
    if has_clearly_full_rank(rows, dtype):
        return min(len(rows), len(rows[0]))
    return len(linalg.bareiss.find_pivot_columns(rows, dtype))


def has_clearly_full_rank(rows: "Rows", dtype: int) -> bool:
    """Return whether floats show that a large exact matrix has full rank."""
    if min(len(rows), len(rows[0])) < _MIN_FLOAT_TEST_SIZE:
        return False
    try:
        float_rows = convert_rows(rows, FLOAT)
    except MatrixError:  # an entry overflows
        return False
    return _is_well_conditioned(float_rows, 0.0)


def _is_well_conditioned(rows: "Rows", rounding: float) -> bool:
    """Return whether the matrix is far from a lower rank, even without scaling."""
    if rounding > MAX_FAST_ROUNDING:
        return False
    if len(rows) < len(rows[0]):
        rows = list(zip(*rows))
    limit = MAX_CONDITION
    if len(rows[0]) >= _MIN_LARGE_SIZE and not rounding:
        regular_limit = linalg.singularity.get_regular_condition_limit(rounding)
        limit = min(len(rows[0]) * MAX_CONDITION, regular_limit)
    if get_dtype(rows[0][0]) == COMPLEX:  # its real form has twice the condition number
        return linalg.complex_solve.try_factor(rows, limit / 2) is not None
    if len(rows) == len(rows[0]) <= MAX_UNROLLED_SIZE // 2:  # faster than the factors
        return try_inverse(rows, rounding) is not None
    return LUFactors(rows).condition_below(limit)


def find_dependencies(rows: "Rows", rounding: float) -> "Tableau | None":
    """Return the eliminated tableau, or None if the columns are independent."""
    column_count = len(rows[0])
    if len(rows) >= column_count and _is_well_conditioned(rows, rounding):
        return None
    is_complex = get_dtype(rows[0][0]) == COMPLEX
    equilibration: Equilibration
    if is_complex:
        equilibration = linalg.complex_elimination.ComplexEquilibration(rows)
    else:
        equilibration = linalg.equilibration.Equilibration(rows)
    max_rank = min(len(rows), column_count)
    if len(rows) == column_count:
        if _is_regular(equilibration.get_real_form(), rounding):
            return None
        max_rank -= 1
    elif len(rows) > column_count:
        limit = linalg.singularity.get_regular_condition_limit(rounding)
        if LUFactors(equilibration.to_floats()).condition_below(limit):
            return None
    tableau_class = linalg.tableau.Tableau
    if is_complex:
        tableau_class = linalg.complex_elimination.ComplexTableau
    significant_bits = linalg.singularity.get_significant_bits(rounding)
    tableau = tableau_class(equilibration, significant_bits, range(len(rows)))
    if len(rows) < column_count:
        # With these pivots, the echelon form needs no second elimination.
        leading_block = [row[: len(rows)] for row in equilibration.to_floats()]
        if _is_well_conditioned(leading_block, rounding):
            tableau.eliminate_columns(range(len(rows)))
    tableau.eliminate_largest_first(max_rank)
    return tableau if len(tableau.pivot_columns) < column_count else None


def _is_regular(rows: "Rows", rounding: float) -> bool:
    """Return whether `inverse` accepts a square float matrix."""
    equilibration = linalg.equilibration.Equilibration(rows)
    try:
        linalg.refinement.make_approximate_solver(equilibration, rounding)
    except SingularMatrixError:
        return False
    return True
