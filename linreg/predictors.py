"""What solvers return: immutable prediction functions, and the result of a fit."""

from purematrix.kernels import affine, quotient, split
from purematrix.runtime import TINY

from .moments.moments import CONSTANT, TARGET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ._typing import Rows, Terms, Vector
    from .moments.moments import Moments

# The limit on a prediction's rounding error, relative to the standard deviation of y.
_MAX_RELATIVE_ERROR = 0.01


class Immutable:
    """A base class whose attributes can each be assigned only once."""

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, name):
            raise AttributeError(f"{type(self).__name__}.{name} is read-only")
        object.__setattr__(self, name, value)


class PredictionStep(Immutable):
    """One stage on the way from a row to a prediction. Exporters dispatch on `kind`."""

    kind: str


class LinearPredictor(PredictionStep):
    """The function level + coefficients . (x - center).

    `center` is near the training mean, which avoids cancellation for features with a
    large offset.
    """

    kind = "linear"

    def __init__(
        self, center: "Vector", coefficients: "Vector", level: float, intercept: float
    ) -> None:
        self.center = tuple(center)
        self.coefficients = tuple(coefficients)
        self.level = level
        self._intercept = intercept

    @property
    def intercept(self) -> float:
        """The value at x = 0."""
        return self._intercept

    def get_raw_coefficients(self) -> list[float]:
        """Return the coefficients that go with `intercept`, in the input's terms."""
        return list(self.coefficients)

    def name_basis(self, names: list[str]) -> list[str]:
        """Return an expression for each basis column, from the terms' `names`."""
        return names

    def expand_rows(self, rows: "Rows") -> "Rows":
        """Return the basis columns that `coefficients` apply to, by row."""
        return rows

    def expand_moments(self, moments: "Moments") -> "Moments":
        """Return the moments of the basis columns."""
        return moments

    def predict(self, rows: "Rows") -> list[float]:
        """Return the value at each row, without validating the rows."""
        basis_rows = self.expand_rows(rows)
        return affine(basis_rows, self.center, self.coefficients, self.level)

    def compute_residual_moments(self, moments: "Moments") -> "Moments":
        """Return `moments` with y replaced by the residuals of this predictor."""
        terms = make_centered_terms(self.center, self.coefficients, self.level)
        target_index = moments.feature_count + 1
        return self.expand_moments(moments).subtract_terms([(target_index, terms)])


class FitResult(Immutable):
    """A predictor, and how it was fitted.

    `alpha` is the strength of the penalty, and `dropped` has the indices of the
    redundant features, whose coefficients are 0. `has_active_constraint` is true if a
    bound moved the result away from the unconstrained minimum.
    """

    def __init__(
        self,
        predictor: LinearPredictor,
        *,
        has_intercept: bool,
        alpha: float = 0.0,
        dropped: "Sequence[int]" = (),
        iteration_count: int = 0,
        has_active_constraint: bool = False,
    ) -> None:
        self.predictor = predictor
        self.has_intercept = has_intercept
        self.alpha = alpha
        self.dropped = tuple(dropped)
        self.iteration_count = iteration_count
        self.has_active_constraint = has_active_constraint

    def is_accurate(
        self, moments: "Moments", epsilon: float, offsets: "Vector" = ()
    ) -> bool:
        """Return whether floats of machine `epsilon` can evaluate the predictor.

        Nearly collinear features have large terms that cancel, but their rounding
        errors do not. `moments` are those of the training rows. `offsets` has the
        magnitude at which each feature is rounded before it is centered; by default 0.
        """
        moments = self.predictor.expand_moments(moments)
        term_sum = 0.0
        for j, coefficient in enumerate(self.predictor.coefficients):
            if coefficient:
                offset = offsets[j] if offsets else 0.0
                term_sum += abs(coefficient) * (moments.compute_std(j + 1) + offset)
        target_std = moments.compute_std(TARGET, centered=self.has_intercept)
        error = term_sum * epsilon / 2
        return not target_std or error <= _MAX_RELATIVE_ERROR * target_std


def make_centered_terms(
    center: "Vector", coefficients: "Vector", level: float
) -> "Terms":
    """Return level + coefficients . (x - center) as exact terms."""
    terms = [(CONSTANT,) + split(level)]
    for j, coefficient in enumerate(coefficients):
        mantissa, exponent = split(coefficient)
        center_mantissa, center_exponent = split(center[j])
        terms.append((j + 1, mantissa, exponent))
        terms.append(
            (CONSTANT, -mantissa * center_mantissa, exponent + center_exponent)
        )
    return terms


def round_to_predictor(terms: "Terms", center: "Vector") -> LinearPredictor:
    """Return the predictor for exact `terms`, with each of its numbers rounded once.

    Each feature has at most one term. Raises ValueError if a coefficient is outside
    the float range.
    """
    coefficients = [0.0] * len(center)
    intercept_parts = []
    center_parts = []
    for column, mantissa, exponent in terms:
        if column == CONSTANT:
            intercept_parts.append((mantissa, exponent))
        elif mantissa:
            j = column - 1
            coefficients[j] = quotient(mantissa, 1, exponent)
            if abs(coefficients[j]) < TINY:
                raise ValueError(
                    f"the coefficient of column {j} underflows the float range; "
                    "rescale the data"
                )
            center_mantissa, center_exponent = split(center[j])
            center_parts.append(
                (mantissa * center_mantissa, exponent + center_exponent)
            )
    level = _sum_exactly(intercept_parts + center_parts)
    return LinearPredictor(center, coefficients, level, _sum_exactly(intercept_parts))


def _sum_exactly(parts: list[tuple[int, int]]) -> float:
    """Return the sum of m * 2**e over the pairs (m, e), rounded once."""
    exponent = min([e for _, e in parts] + [0])
    return quotient(sum([m << (e - exponent) for m, e in parts]), 1, exponent)
