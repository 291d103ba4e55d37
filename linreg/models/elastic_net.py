"""The elastic net and the lasso."""

from ..validation.parameters import check_integer, check_real
from .penalized import PenalizedModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..moments.accumulator import MomentAccumulator
    from ..moments.moments import Moments
    from ..predictors import FitResult
    from ..solvers.alpha_search import Path


class ElasticNet(PenalizedModel):
    """Minimizes, for residuals e and by coordinate descent,

        mean(e^2) / 2 + alpha (l1_ratio |b|_1 + (1 - l1_ratio) |b|^2 / 2).

    `alpha` is a number >= 0, or "cv" to select it by 5-fold cross-validation. The
    solver stops when no standardized slope exceeds `tol`; by default, when only
    rounding is left. `fit` raises ConvergenceError if that takes more than `max_iter`
    sweeps.

    >>> round(ElasticNet(alpha=0.5).fit([1, 2, 3], [3, 5, 7]).coef_[0], 4)
    1.1818
    """

    _parameter_names: tuple[str, ...] = (
        "alpha",
        "l1_ratio",
        "fit_intercept",
        "max_iter",
        "tol",
    )

    def __init__(
        self,
        alpha: "float | str" = 1.0,
        l1_ratio: float = 0.5,
        fit_intercept: bool = True,
        max_iter: int = 1000,
        tol: float = 0.0,
    ) -> None:
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter
        self.tol = tol

    @property
    def n_iter_(self) -> int:
        """The number of coordinate sweeps."""
        return self._get_result(AttributeError).iteration_count

    def _check_solver_parameters(self) -> tuple[float, int, float]:
        return (
            check_real("l1_ratio", self.l1_ratio, minimum=0, maximum=1),
            check_integer("max_iter", self.max_iter, minimum=1),
            check_real("tol", self.tol, minimum=0),
        )

    def _create_accumulator(self) -> "MomentAccumulator":
        self._check_solver_parameters()
        return super()._create_accumulator()

    def _make_path(self, moments: "Moments") -> "Path":
        # Imported here, so that a board that only predicts does not load the solver.
        from ..solvers.coordinate_descent import make_elastic_net_path

        l1_ratio, max_iter, tol = self._check_solver_parameters()
        fit_intercept = self._check_fit_intercept()
        return make_elastic_net_path(
            moments, l1_ratio, fit_intercept=fit_intercept, max_iter=max_iter, tol=tol
        )

    def _solve_penalized(self, moments: "Moments", alpha: float) -> "FitResult":
        return self._make_path(moments)(alpha)

    def _search_alpha(self, moments: "Moments", folds: "list[Moments]") -> float:
        from ..solvers.alpha_search import compute_elastic_net_bounds, search_alpha

        l1_ratio, _, _ = self._check_solver_parameters()
        fit_intercept = self._check_fit_intercept()
        bounds = compute_elastic_net_bounds(
            moments, l1_ratio, fit_intercept=fit_intercept
        )
        return search_alpha(folds, self._make_path, bounds)


class Lasso(ElasticNet):
    """Minimizes mean(e^2) / 2 + alpha |b|_1, which sets weak coefficients to exactly 0.

    It is ElasticNet with l1_ratio = 1, and has the same other parameters.

    >>> Lasso(alpha=0.5).fit([[1, 0], [2, 1], [3, 1], [4, 0]], [2, 4, 6, 8]).coef_[1]
    0.0
    """

    _parameter_names = ("alpha", "fit_intercept", "max_iter", "tol")

    def __init__(
        self,
        alpha: "float | str" = 1.0,
        fit_intercept: bool = True,
        max_iter: int = 1000,
        tol: float = 0.0,
    ) -> None:
        super().__init__(alpha, 1.0, fit_intercept, max_iter, tol)
