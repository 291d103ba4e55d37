"""Iterative refinement in floats, for a large matrix of moderate condition number.

    x <- x + solve(A, b - A x)        X <- X + X (I - A X)

`math.sumprod` accumulates in extended precision, so each residual is rounded once. A
step then multiplies the error by a contraction factor far below 1. Each `try_` function
returns None if it cannot guarantee the accuracy of its result.

Cost: 2 n^2 multiplications per step and column; one step usually suffices. Source:
Higham, Accuracy and Stability of Numerical Algorithms, ch. 12.
"""

from ..kernels.portable import make_identity
from ..kernels.tuned import (
    apply_entrywise,
    compute_dot_table,
    compute_frobenius_norm,
    dot,
    norm,
)
from ..runtime import ELIMINATION_ERROR, MAX_ERROR
from .singularity import get_regular_condition_limit
from .transformations import MIN_NORM
from .triangular import solve_factored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Data, FloatLists, FloatRows
    from .lu import LUFactors

_MAX_CONDITION = get_regular_condition_limit(0.0)  # above it, A can be singular
_MAX_STEPS = 3  # at that limit, each gains 4 digits or more


def try_refine_inverse(
    rows: "FloatRows", inverse: "Data", condition: float
) -> "Data | None":
    """Improve an `inverse` from elimination by Newton's method, or return None."""
    if not condition <= _MAX_CONDITION:  # or is NaN
        return None
    identity = [list(map(float, row)) for row in make_identity(len(rows))]
    for _ in range(_MAX_STEPS):
        residuals = _compute_residuals(rows, list(zip(*inverse)), identity)
        step = compute_dot_table(inverse, residuals)
        inverse = apply_entrywise("+", inverse, step)
        error = compute_frobenius_norm(step) * compute_frobenius_norm(residuals)
        if _is_accurate(error, compute_frobenius_norm(inverse), condition):
            return inverse
    return None


def try_refine_solutions(
    factors: "LUFactors", right_sides: "FloatRows"
) -> "FloatLists | None":
    """Return the solution of A x = b for each b in `right_sides`, or None."""
    condition = factors.estimate_condition()
    if not condition <= _MAX_CONDITION:  # or is NaN
        return None
    if any(0 < norm(b) < MIN_NORM for b in right_sides):  # residuals underflow
        return None
    contraction = ELIMINATION_ERROR * condition
    solutions: FloatRows = solve_factored(factors, right_sides)
    for _ in range(_MAX_STEPS):
        residuals = _compute_residuals(factors.matrix, solutions, right_sides)
        steps = solve_factored(factors, residuals)
        solutions = apply_entrywise("+", solutions, steps)
        if all(
            _is_accurate(contraction * norm(step), norm(x), condition)
            for step, x in zip(steps, solutions)
        ):
            return list(map(list, solutions))
    return None


def _compute_residuals(
    rows: "FloatRows", solutions: "FloatRows", right_sides: "FloatRows"
) -> "FloatLists":
    """Return b - A x for each pair of x and b, with b inside the precise sum."""
    residuals = []
    for x, b in zip(solutions, right_sides):
        extended = tuple(x) + (-1.0,)
        residuals.append([-dot(tuple(a) + (y,), extended) for a, y in zip(rows, b)])
    return residuals


def _is_accurate(error: float, magnitude: float, condition: float) -> bool:
    """Return whether `error` meets the guarantee, which is for equilibrated units.

    The units of the rows, or of the columns, differ by at most the factor `condition`.
    """
    return error * condition <= MAX_ERROR * magnitude < float("inf")
