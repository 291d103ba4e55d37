"""Polynomial regression in one feature."""

from ..moments.accumulator import MomentAccumulator
from ..solvers.polynomial import solve_polynomial
from ..validation.parameters import check_integer
from .least_squares import LeastSquaresModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Json
    from ..data.schema import Schema
    from ..predictors import FitResult

MAX_DEGREE = 50


class PolynomialRegression(LeastSquaresModel):
    """Fits intercept_ + coef_[0] x + coef_[1] x^2 + ... to one feature x.

    `degree` is from 1 to 50. Powers that the data cannot determine are dropped with a
    warning. The intercept is 0 if not `fit_intercept`. A coefficient that is outside
    the float range does not affect `predict`, but reading `coef_` raises ValueError.

    >>> PolynomialRegression(degree=2).fit([0, 1, 2, 3], [1, 2, 5, 10]).coef_
    [0.0, 1.0]
    """

    _is_exact = True
    _parameter_names = ("degree", "fit_intercept")

    def __init__(self, degree: int = 2, fit_intercept: bool = True) -> None:
        self.degree = degree
        self.fit_intercept = fit_intercept

    def _create_accumulator(self) -> MomentAccumulator:
        self._check_fit_intercept()
        degree = check_integer("degree", self.degree, minimum=1, maximum=MAX_DEGREE)
        return MomentAccumulator(degree=degree)

    def _solve(self, accumulator: MomentAccumulator) -> "FitResult":
        return solve_polynomial(
            accumulator.sum_folds(), fit_intercept=self._check_fit_intercept()
        )

    def _get_term_names(self, schema: "Schema", result: "FitResult") -> list[str]:
        name = schema.feature_names[0] if schema.feature_names else "x"
        degree = len(result.predictor.coefficients)
        return [name] + [f"{name}^{power}" for power in range(2, degree + 1)]

    def _write_result(self, result: "FitResult") -> "dict[str, Json]":
        from .polynomial_state import write_line

        return write_line(result)

    def _read_result(self, state: "Json", schema: "Schema") -> "FitResult":
        from .polynomial_state import read_line

        if schema.feature_count != 1:
            raise ValueError("'count' is not valid")
        return read_line(state, MAX_DEGREE)

    def _set_state(self, state: "Json", schema: "Schema") -> None:
        super()._set_state(state, schema)
        if "scale_exponent" not in state["line"]:
            from .polynomial_state import migrate_unscaled_result

            moments = self._accumulator.sum_folds()
            result = self._get_result()
            self._result = migrate_unscaled_result(result, state["line"], moments)
