"""The normal equations: (Z'Z + alpha I) b = Z'y, where Z is X with a column of ones.

The gradient of |y - Z b|^2 + alpha |b|^2 is zero at the minimum, which gives this
linear system. The intercept gets no alpha. It is the tutorial's expression

    Zt.multiply(Z).regularizedInverse(alpha, bias_index).multiply(Zt.multiply(y))

with two changes: the moments supply Z'Z and Z'y without rounding, and
`Matrix.factor_gram` runs Gauss-Jordan elimination in integers that are long enough for
the condition number. The cost is p^3 / 3 multiplications for any number of rows.
"""

from purematrix.runtime import MANTISSA

from ..moments.moments import CONSTANT, TARGET
from ..predictors import FitResult, Immutable, round_to_predictor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from purematrix.factorizations.gram import GramFactorization

    from .._typing import Terms
    from ..moments.moments import Moments
    from ..predictors import LinearPredictor


class FactoredSystem(Immutable):
    """The `factorization` of the Gram matrix of some `columns` of `moments`.

    `dropped` has the indices of the features whose coefficients are 0.
    """

    def __init__(
        self,
        moments: "Moments",
        columns: "Sequence[int]",
        factorization: "GramFactorization",
        dropped: "Sequence[int]",
    ) -> None:
        self.moments = moments
        self.columns = tuple(columns)
        self.factorization = factorization
        self.dropped = tuple(dropped)


def solve_normal_equations(
    moments: "Moments", *, fit_intercept: bool, alpha: float = 0.0
) -> FitResult:
    """Return the exact minimum of the ridge objective, rounded to floats.

    If the rows are too few to determine it, return the minimum with the least norm.
    """
    system = factor_normal_equations(moments, fit_intercept=fit_intercept, alpha=alpha)
    terms = solve_factored_system(system)
    dropped = system.dropped
    if not alpha and is_underdetermined(moments, fit_intercept=fit_intercept):
        from .minimum_norm import minimize_norm

        terms = minimize_norm(terms, moments, system.columns, system.factorization)
        dropped = ()
    predictor = round_to_predictor(terms, moments.compute_feature_centers())
    return FitResult(
        predictor, has_intercept=fit_intercept, alpha=alpha, dropped=dropped
    )


def is_underdetermined(moments: "Moments", *, fit_intercept: bool) -> bool:
    """Return whether there are fewer rows than parameters."""
    return moments.row_count < moments.feature_count + int(fit_intercept)


def is_minimum_norm(moments: "Moments", result: FitResult) -> bool:
    """Return whether `result` is the shortest of many equal fits to `moments`."""
    if result.alpha or result.dropped:
        return False
    return is_underdetermined(moments, fit_intercept=result.has_intercept)


def factor_normal_equations(
    moments: "Moments",
    *,
    fit_intercept: bool,
    alpha: float = 0.0,
    dropped: "Sequence[int] | None" = None,
) -> FactoredSystem:
    """Factor Z'Z + alpha I.

    Without a penalty, a feature is dropped if the earlier ones explain it to within the
    rounding of the data. A caller that knows those features passes them as `dropped`.
    """
    if alpha:
        moments = moments.add_ridge(alpha)
    columns = [CONSTANT] if fit_intercept else []
    columns += [j + 1 for j in range(moments.feature_count) if j not in (dropped or ())]
    if not columns:  # all features are zero, which the rank check finds again
        return factor_normal_equations(moments, fit_intercept=False)

    noise = None
    if dropped is None and not alpha:
        noise = [moments.rounding[j] for j in columns]
    accuracy = 2 * MANTISSA + moments.count_canceled_bits()

    gram = moments.get_gram(columns)  # Z'Z + alpha I
    factorization = gram.factor_gram(noise, accuracy)

    if dropped is None:
        dropped = [columns[k] - 1 for k in factorization.redundant_columns]
    return FactoredSystem(moments, columns, factorization, dropped)


def solve_factored_system(system: FactoredSystem) -> "Terms":
    """Return the solution b as terms, before any rounding to floats."""
    sums = system.moments.sums
    exponents = system.moments.exponents
    right_side = [sums[j][TARGET] for j in system.columns]  # Z'y
    solution, exponent = system.factorization.solve_fixed_point(right_side)
    return [
        (j, mantissa, exponent + exponents[TARGET] - exponents[j])
        for j, mantissa in zip(system.columns, solution)
    ]


def solve_to_predictor(system: FactoredSystem) -> "LinearPredictor":
    """Return the rounded solution in which the dropped features have coefficient 0."""
    center = system.moments.compute_feature_centers()
    return round_to_predictor(solve_factored_system(system), center)
