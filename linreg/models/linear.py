"""Ordinary least squares."""

from ..solvers.normal_equations import solve_normal_equations
from ..validation.parameters import check_boolean
from .least_squares import LeastSquaresModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..moments.accumulator import MomentAccumulator
    from ..predictors import FitResult


class LinearRegression(LeastSquaresModel):
    """Minimizes |y - X b - intercept|^2 by the normal equations.

    The intercept is 0 if not `fit_intercept`. With `positive`, the minimum is over
    b >= 0. A redundant feature gets the coefficient 0, an entry in `dropped_` and a
    warning. If y has several columns, `coef_` has a row per target, and `intercept_` is
    a list.

    >>> LinearRegression().fit([1, 2, 3], [3, 5, 7]).predict([4])
    [9.0]
    >>> LinearRegression(positive=True).fit([1, 2, 3], [[3, 7], [5, 5], [7, 3]]).coef_
    [[2.0], [0.0]]
    """

    _is_exact = True
    _accepts_multiple_targets = True
    _parameter_names = ("fit_intercept", "positive")

    def __init__(self, fit_intercept: bool = True, positive: bool = False) -> None:
        self.fit_intercept = fit_intercept
        self.positive = positive

    def _check_positive(self) -> bool:
        return check_boolean("positive", self.positive)

    def _create_accumulator(self) -> "MomentAccumulator":
        self._check_positive()
        return super()._create_accumulator()

    def _solve(self, accumulator: "MomentAccumulator") -> "FitResult":
        moments = accumulator.sum_folds()
        fit_intercept = self._check_fit_intercept()
        if self._check_positive():
            from ..solvers.nonnegative import solve_nonnegative

            return solve_nonnegative(moments, fit_intercept=fit_intercept)
        return solve_normal_equations(moments, fit_intercept=fit_intercept)

    def _get_shared_alpha(self) -> "float | None":
        return None if self._check_positive() else 0.0

    def _describe_ambiguous_solution(self) -> str:
        if self.positive:
            return "other non-negative solutions may fit equally well"
        return super()._describe_ambiguous_solution()
