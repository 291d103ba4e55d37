"""Least squares with coefficients >= 0, by an active-set method on the moments.

At the minimum, the positive coefficients solve the normal equations of their own
columns, and no other column has a positive product with the residuals. As in Lawson and
Hanson's NNLS (Solving Least Squares Problems, 1974), each round frees columns that
violate the second condition, and moves toward the solution for the free columns. A
column whose coefficient reaches 0 on the way is bound again. Each round reduces the
error, so no set of free columns recurs.

Here a round frees all such columns at once, and a rank check keeps them independent.
Solutions and products are integers, so their signs are right for any condition number.
Each step costs k^3 / 3 multiplications for k free columns.
"""

from purematrix.kernels import bit_length, dot, quotient, shift
from purematrix.runtime import MANTISSA

from ..moments.moments import CONSTANT, TARGET
from ..predictors import FitResult, round_to_predictor
from .normal_equations import FactoredSystem, is_underdetermined, solve_factored_system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Terms
    from ..moments.moments import Moments


def solve_nonnegative(moments: "Moments", *, fit_intercept: bool) -> FitResult:
    """Return the exact minimum with coefficients >= 0, rounded to floats.

    The intercept is not constrained. If several vectors fit equally well, the positive
    coefficients of the result belong to independent columns.
    """
    problem = _NonnegativeProblem(moments, fit_intercept=fit_intercept)
    features = list(range(1, moments.feature_count + 1))
    point: dict[int, float] = {}
    free: list[int] = []
    candidates = features
    visited_sets = []
    while True:
        free, point, terms = problem.move_to_minimum(free + candidates, point)
        candidates = problem.find_violations(terms, free)
        # A set recurs only if the remaining violations are rounding errors.
        if not candidates or set(free) in visited_sets:
            break
        visited_sets.append(set(free))

    dropped = []
    has_active_constraint = False
    bound = [j for j in features if j not in free]
    if bound:
        system = problem.factor_columns(free + bound)
        free_terms = solve_factored_system(system)
        has_active_constraint = any([m for j, m, _ in free_terms if j in bound])
        if not is_underdetermined(moments, fit_intercept=fit_intercept):
            dropped = list(system.dropped)
    predictor = round_to_predictor(terms, moments.compute_feature_centers())
    return FitResult(
        predictor,
        has_intercept=fit_intercept,
        dropped=dropped,
        has_active_constraint=has_active_constraint,
    )


class _NonnegativeProblem:
    """The steps of the method. Features are identified by their column in `moments`.

    A point has the positive coefficients by column, as floats for columns of norm near
    1. It only selects the next column to bind, so its rounding does not reach the
    result.
    """

    def __init__(self, moments: "Moments", *, fit_intercept: bool) -> None:
        self._moments = moments
        self._unconstrained = [CONSTANT] if fit_intercept else []
        self._accuracy = 2 * MANTISSA + moments.count_canceled_bits()
        self._log_norms = [
            bit_length(row[j]) // 2 + moments.exponents[j]
            for j, row in enumerate(moments.sums)
        ]

    def factor_columns(self, features: list[int]) -> FactoredSystem:
        """Factor the normal equations of `features`, with a rank check in order."""
        columns = self._unconstrained + features
        noise = [self._moments.rounding[j] for j in columns]
        gram = self._moments.get_gram(columns)
        factorization = gram.factor_gram(noise, self._accuracy)
        dropped = [columns[k] - 1 for k in factorization.redundant_columns]
        return FactoredSystem(self._moments, columns, factorization, dropped)

    def move_to_minimum(
        self, free: list[int], point: dict[int, float]
    ) -> "tuple[list[int], dict[int, float], Terms]":
        """Bind columns of `free` until the solution for the rest is positive.

        Returns those columns, and their solution as a point and as exact terms.
        """
        while free or self._unconstrained:
            terms = solve_factored_system(self.factor_columns(free))
            solution = self._convert_to_point(terms)
            blocking = [j for j in free if solution[j] <= 0]
            if not blocking:
                return free, solution, terms
            # The fraction of the way to the solution at which each one reaches 0.
            fractions = {
                j: point[j] / (point[j] - solution[j]) if point.get(j) else 0.0
                for j in blocking
            }
            step = min(fractions.values())
            free = [j for j in free if fractions.get(j) != step]
            point = {
                j: max((1 - step) * point.get(j, 0.0) + step * solution[j], 0.0)
                for j in free
            }
        return [], {}, []

    def find_violations(self, terms: "Terms", free: list[int]) -> list[int]:
        """Return the bound columns whose product with the residuals is positive."""
        sums = self._moments.sums
        exponents = self._moments.exponents
        exponent = min([e + exponents[j] for j, _, e in terms] + [exponents[TARGET]])
        factors = [0] * len(sums)  # the residuals as a combination of the columns
        factors[TARGET] = shift(1, exponents[TARGET] - exponent)
        for j, mantissa, term_exponent in terms:
            factors[j] = -shift(mantissa, term_exponent + exponents[j] - exponent)
        bound = [j for j in range(1, len(sums) - 1) if j not in free]
        return [j for j in bound if dot(sums[j], factors) > 0]

    def _convert_to_point(self, terms: "Terms") -> dict[int, float]:
        log_norms = self._log_norms
        return {
            j: quotient(mantissa, 1, exponent + log_norms[j] - log_norms[TARGET])
            for j, mantissa, exponent in terms
        }
