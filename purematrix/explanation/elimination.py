"""Explain the inverse, rref, rank, determinant and LU of a matrix of Fractions."""

from ..combination import hstack
from ..matrix import Matrix
from .formulas import build_product
from .steps import Explanation
from .trace import EliminationTrace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Scalar
    from .formulas import Formula


def explain_inverse(A: Matrix) -> Explanation:
    """Reduce [A | I] to [I | inverse(A)]."""
    n = len(A._require_square("inverse"))
    augmented = hstack(A, Matrix.identity(n))
    goal = "Reduce [A | I] until I is on the left."
    trace = EliminationTrace(augmented, n, goal, stop_if_singular=True)
    if len(trace.pivot_columns) < n:
        _add_singular_result(trace, "it has no inverse")
        return Explanation(trace.steps, None)
    inverse = Matrix(trace.rows)[:, n:]
    trace.add_result("The left half is I, so the right half is the inverse.", inverse)
    return Explanation(trace.steps, inverse)


def explain_rref(A: Matrix) -> Explanation:
    """Reduce A to its reduced row echelon form."""
    goal = "Reduce each column in turn to a pivot of 1, with zeros above and below."
    trace = EliminationTrace(A, A.cols, goal)
    rank = len(trace.pivot_columns)
    reason = f"This is the reduced row echelon form. The rank is {rank}."
    trace.add_result(reason, trace.rows)
    return Explanation(trace.steps, Matrix(trace.rows))


def explain_rank(A: Matrix) -> Explanation:
    """Reduce A to row echelon form, and count the pivots."""
    goal = "Reduce A to row echelon form. Row operations preserve the rank."
    trace = EliminationTrace(A, A.cols, goal, reduced=False)
    rank = len(trace.pivot_columns)
    reason = f"The rank is {rank}, the number of pivots."
    if rank:
        numbers = ", ".join([str(j + 1) for j in trace.pivot_columns])
        reason += f" Pivot columns: {numbers}."
    trace.add_result(reason, trace.rows)
    return Explanation(trace.steps, rank)


def explain_determinant(A: Matrix) -> Explanation:
    """Reduce A to triangular form, and multiply the pivots."""
    n = len(A._require_square("determinant"))
    goal = (
        "Reduce A to triangular form. "
        "Elimination preserves the determinant, and each swap negates it."
    )
    trace = EliminationTrace(A, n, goal, reduced=False, stop_if_singular=True)
    if len(trace.pivot_columns) < n:
        _add_singular_result(trace, "its determinant is 0")
        return Explanation(trace.steps, 0 * A[0, 0])  # a Fraction, as other results are
    factors: list[Scalar] = [-1 for step in trace.steps if step.kind == "swap"]
    reason = "the product of the pivots"
    if factors:
        reason += ", and -1 for each swap"
    factors += Matrix(trace.rows).diagonal_entries()
    determinant: Scalar = 1
    for factor in factors:
        determinant *= factor
    formula: Formula = ["det", "="]
    formula += build_product(factors) + ["=", determinant]
    trace.add_result(reason, formula=formula)
    return Explanation(trace.steps, determinant)


def explain_lu(A: Matrix) -> Explanation:
    """Reduce A to U. `Matrix.lu` performs the same row operations on Fractions."""
    goal = "Eliminate below each pivot, and record the multipliers."
    trace = EliminationTrace(A, A.cols, goal, reduced=False)
    factors = A.lu()
    trace.add_result("P records the swaps.", factors.P)
    trace.add_result("L holds the multipliers.", factors.L)
    trace.add_result("U is the reduced matrix, and P A = L U.", factors.U)
    return Explanation(trace.steps, factors)


def _add_singular_result(trace: EliminationTrace, consequence: str) -> None:
    column_number = len(trace.pivot_columns) + 1
    cause = "is a linear combination of the preceding columns"
    if column_number == 1:
        cause = "is zero"
    trace.add_result(
        f"Elimination stops: column {column_number} {cause}. "
        f"The matrix is singular, so {consequence}."
    )
