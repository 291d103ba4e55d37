"""The normal equations for several targets, which share X'X and its factorization.

The factorization costs p^3 / 3 multiplications, and each target p^2 more.
"""

from ..moments.moments import CONSTANT
from ..predictors import FitResult, PredictionStep, round_to_predictor
from .normal_equations import (
    FactoredSystem,
    factor_normal_equations,
    is_underdetermined,
    solve_factored_system,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..moments.moments import Moments
    from ..predictors import LinearPredictor


class MultiLinearPredictor(PredictionStep):
    """The function from a row to the value of each of `predictors`, one per target."""

    kind = "multi_linear"

    def __init__(self, predictors: "Sequence[LinearPredictor]") -> None:
        self.predictors = tuple(predictors)

    @property
    def intercept(self) -> list[float]:
        """The intercept of each target."""
        return [predictor.intercept for predictor in self.predictors]

    def get_raw_coefficients(self) -> list[list[float]]:
        """Return a row of coefficients per target."""
        return [predictor.get_raw_coefficients() for predictor in self.predictors]


class MultiTargetResult(FitResult):
    """The `results` of several targets. `dropped` has the features that all drop."""

    def __init__(self, results: "Sequence[FitResult]") -> None:
        first = results[0]
        super().__init__(
            # The model's coef_ and intercept_ get their extra dimension from this.
            MultiLinearPredictor([result.predictor for result in results]),  # type: ignore[arg-type]
            has_intercept=first.has_intercept,
            alpha=first.alpha,
            dropped=[
                j
                for j in first.dropped
                if all([j in result.dropped for result in results])
            ],
        )
        self.results = tuple(results)


def select_target(moments: "Moments", feature_count: int, index: int) -> "Moments":
    """Return the moments of [1, X, Y[index]], given those of [1, X, Y]."""
    columns = list(range(feature_count + 1))
    return moments.select_columns(columns + [feature_count + 1 + index])


def solve_shared_system(
    moments: "Moments", feature_count: int, *, fit_intercept: bool, alpha: float
) -> list[FitResult]:
    """Return what `solve_normal_equations` gives for each target of [1, X, Y]."""
    indices = range(moments.feature_count + 1 - feature_count)
    # The target in which centering cancels the most determines the precision.
    bit_counts = [
        moments.select_columns([CONSTANT, feature_count + 1 + k]).count_canceled_bits()
        for k in indices
    ]
    part = select_target(moments, feature_count, bit_counts.index(max(bit_counts)))
    shared = factor_normal_equations(part, fit_intercept=fit_intercept, alpha=alpha)
    center = part.compute_feature_centers()
    has_free_parameters = is_underdetermined(part, fit_intercept=fit_intercept)
    results = []
    for index in indices:
        part = select_target(moments, feature_count, index)
        if alpha:
            part = part.add_ridge(alpha)
        dropped = shared.dropped
        system = FactoredSystem(part, shared.columns, shared.factorization, dropped)
        terms = solve_factored_system(system)
        if has_free_parameters and not alpha:
            from .minimum_norm import minimize_norm

            terms = minimize_norm(terms, part, system.columns, system.factorization)
            dropped = ()
        predictor = round_to_predictor(terms, center)
        results.append(
            FitResult(
                predictor, has_intercept=fit_intercept, alpha=alpha, dropped=dropped
            )
        )
    return results
