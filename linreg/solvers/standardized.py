"""The least-squares problem in floats, for the iterative solvers.

Each column is divided by its standard deviation. For coefficients v in those units, the
mean squared error is

    target_scale^2 (1 - 2 t . v + v' C v),

where C has the correlations between the features, and t their correlations with y.
"""

from math import isfinite

from purematrix.kernels import bit_length, dot, quotient, root_quotient, split

from ..moments.moments import CONSTANT
from ..predictors import make_centered_terms, round_to_predictor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Terms, Vector
    from ..moments.moments import Moments
    from ..predictors import LinearPredictor


class StandardizedProblem:
    """C (`correlations`) and t (`target_correlations`) for some `columns` of `moments`.

    Those are the features that vary and are not `dropped`, and `scales` has their
    standard deviations. Without an intercept, nothing is centered.
    """

    def __init__(
        self, moments: "Moments", *, fit_intercept: bool, dropped: "Sequence[int]" = ()
    ) -> None:
        self.moments = moments
        self.fit_intercept = fit_intercept
        self.dropped = dropped
        self._target = moments.feature_count + 1
        self.columns = [
            j
            for j in range(1, self._target)
            if j - 1 not in dropped
            and moments.compute_product(j, j, centered=fit_intercept) > 0
        ]
        self.scales = [
            moments.compute_std(j, centered=fit_intercept) for j in self.columns
        ]
        target_std = moments.compute_std(self._target, centered=fit_intercept)
        self.target_scale = target_std or 1.0
        self._center = moments.compute_feature_centers()
        self._norms = {j: self._split_norm(j) for j in self.columns + [self._target]}
        self._correlation_rows: dict[int, list[float]] = {}
        self.target_correlations = self._correlate_features(moments, self._target)

    @property
    def correlations(self) -> list[list[float]]:
        """The rows of C."""
        return list(map(self.get_correlation_row, range(len(self.columns))))

    def get_correlation_row(self, k: int) -> list[float]:
        """Return row k of C. It is computed on first use, since a lasso needs few."""
        if k not in self._correlation_rows:
            row = self._correlate_features(self.moments, self.columns[k])
            self._correlation_rows[k] = row
        return self._correlation_rows[k]

    def standardize_coefficients(self, raw_coefficients: "Vector") -> list[float]:
        """Return v for one coefficient per feature, in the units of the data."""
        return [
            raw_coefficients[column - 1] * scale / self.target_scale
            for column, scale in zip(self.columns, self.scales)
        ]

    def convert_to_terms(self, coefficients: "Vector") -> "Terms":
        """Return standardized `coefficients` as terms in the units of the data."""
        raw_coefficients = self._unscale_coefficients(coefficients)
        return [(j + 1,) + split(b) for j, b in enumerate(raw_coefficients)]

    def standardize_ridge(self, alpha: float) -> list[float]:
        """Return what a term alpha |b|^2 in the mean squared error adds to diag(C)."""
        return [alpha / scale / scale for scale in self.scales]

    def compute_exact_residuals(
        self, coefficients: "Vector"
    ) -> tuple[list[float], float]:
        """Return t - C v and the standardized loss, free of the rounding in C."""
        terms = self.convert_to_terms(coefficients)
        residuals = self.moments.subtract_terms([(self._target, terms)])
        loss = self._correlate_columns(residuals, self._target, self._target)
        return self._correlate_features(residuals, self._target), loss

    def multiply_exactly(self, vector: "Vector") -> list[float]:
        """Return C v, free of the rounding in C."""
        moments = self.moments
        terms = [
            (j, m, e + moments.exponents[j])
            for j, m, e in self.convert_to_terms(vector)
            if m
        ]
        exponent = min([e for _, _, e in terms] or [0])
        target_fraction, target_exponent = self._norms[self._target]
        products = []
        for i in self.columns:
            total = 0
            for j, mantissa, term_exponent in terms:
                entry = moments.compute_product(i, j, centered=self.fit_intercept)
                total += (entry * mantissa) << (term_exponent - exponent)
            fraction, norm_exponent = self._norms[i]
            shift = exponent + moments.exponents[i] - norm_exponent - target_exponent
            products.append(quotient(total, 1, shift) / (fraction * target_fraction))
        return products

    def make_predictor(
        self, coefficients: "Vector", offset: float = 0.0
    ) -> "LinearPredictor":
        """Return the predictor for standardized `coefficients`.

        It passes `offset` above the means; without an intercept, through the origin.
        """
        if not self.fit_intercept:
            return round_to_predictor(self.convert_to_terms(coefficients), self._center)
        raw_coefficients = self._unscale_coefficients(coefficients)
        center_errors = [
            self.moments.compute_mean(j + 1, c) for j, c in enumerate(self._center)
        ]
        target_mean = self.moments.compute_mean(self._target)
        level = target_mean - dot(raw_coefficients, center_errors) + offset
        terms = make_centered_terms(self._center, raw_coefficients, level)
        return round_to_predictor(terms, self._center)

    def _unscale_coefficients(self, coefficients: "Vector") -> list[float]:
        """Return the coefficients in the units of the data; 0 for excluded features."""
        raw_coefficients = [0.0] * self.moments.feature_count
        for column, coefficient, scale in zip(self.columns, coefficients, self.scales):
            raw = coefficient * self.target_scale / scale
            if not isfinite(raw) or (coefficient and not raw):
                raise ValueError(
                    f"the coefficient of column {column - 1} is outside the float "
                    "range; rescale the data"
                )
            raw_coefficients[column - 1] = raw
        return raw_coefficients

    def _split_norm(self, j: int) -> tuple[float, int]:
        """Return the norm of column j as (fraction, exponent), to avoid overflow."""
        square = self.moments.compute_product(j, j, centered=self.fit_intercept)
        exponent = self.moments.exponents[j]
        if square <= 0:  # only y can be constant, and then its scale is 1
            square = self.moments.sums[CONSTANT][CONSTANT] ** 2
            exponent = self.moments.exponents[CONSTANT]
        half_length = bit_length(square) // 2
        return root_quotient(square, 1, -2 * half_length), half_length + exponent

    def _correlate_columns(self, moments: "Moments", i: int, j: int) -> float:
        fraction_i, exponent_i = self._norms[i]
        fraction_j, exponent_j = self._norms[j]
        exponent = moments.exponents[i] + moments.exponents[j] - exponent_i - exponent_j
        product = moments.compute_product(i, j, centered=self.fit_intercept)
        return quotient(product, 1, exponent) / (fraction_i * fraction_j)

    def _correlate_features(self, moments: "Moments", i: int) -> list[float]:
        return [self._correlate_columns(moments, i, j) for j in self.columns]
