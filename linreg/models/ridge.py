"""Ridge regression."""

from ..solvers.normal_equations import solve_normal_equations
from .penalized import PenalizedModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..moments.moments import Moments
    from ..predictors import FitResult


class Ridge(PenalizedModel):
    """Minimizes |y - X b - intercept|^2 + alpha |b|^2 by the normal equations.

    `alpha` is a number >= 0, or "cv" to select it by 5-fold cross-validation. The
    intercept is not penalized, and is 0 if not `fit_intercept`. If y has several
    columns, "cv" selects a penalty for each.

    >>> Ridge(alpha=2).fit([1, 2, 3], [3, 5, 7]).coef_
    [1.0]
    """

    _accepts_multiple_targets = True
    _parameter_names = ("alpha", "fit_intercept")

    def __init__(self, alpha: "float | str" = 1.0, fit_intercept: bool = True) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept

    def _get_shared_alpha(self) -> "float | None":
        return self._check_alpha()

    def _solve_penalized(self, moments: "Moments", alpha: float) -> "FitResult":
        return solve_normal_equations(
            moments, fit_intercept=self._check_fit_intercept(), alpha=alpha
        )

    def _search_alpha(self, moments: "Moments", folds: "list[Moments]") -> float:
        from ..solvers.alpha_search import search_ridge_alpha

        fit_intercept = self._check_fit_intercept()
        return search_ridge_alpha(moments, folds, fit_intercept=fit_intercept)
