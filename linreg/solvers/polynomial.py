"""A polynomial in one variable: least squares on its powers, which are formed exactly.

Far from zero, the powers of x are nearly collinear. So the rank check and predictions
use powers of t = (x - origin) * scale. The scale is a power of two, so it changes no
digit; it keeps the powers and their coefficients within the range of 32-bit floats. The
reported coefficients are in powers of x, and come from a second exact solve.
"""

from math import frexp

from purematrix.kernels import bit_length, quotient
from purematrix.runtime import MAX_EXPONENT

from ..moments.polynomial import scale_polynomial_basis, shift_polynomial_basis
from ..predictors import FitResult
from .normal_equations import (
    factor_normal_equations,
    solve_factored_system,
    solve_to_predictor,
)
from .polynomial_predictor import PolynomialPredictor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..moments.moments import Moments

# Numbers from 2**-32 to 2**32 need no scaling. That is a quarter of the exponent range
# of 32-bit floats, which leaves room for their squares and for the units of y.
MAX_UNSCALED_EXPONENT = 32


def solve_polynomial(
    moments: "Moments", *, fit_intercept: bool, origin: "float | None" = None
) -> FitResult:
    """Fit the moments of x, x^2, ... A redundant power is dropped with all above it.

    The default `origin` is near the mean of x.
    """
    degree = moments.feature_count
    if origin is None:
        origin = moments.compute_center(1)
    scale_exponent = choose_scale_exponent(moments)
    shifted = shift_polynomial_basis(moments, origin, has_intercept=fit_intercept)
    basis = scale_polynomial_basis(shifted, scale_exponent)
    system = factor_normal_equations(basis, fit_intercept=fit_intercept)
    dropped = tuple(range(min(system.dropped + (degree,)), degree))
    if dropped != system.dropped:
        system = factor_normal_equations(
            basis, fit_intercept=fit_intercept, dropped=dropped
        )

    raw_system = factor_normal_equations(
        moments, fit_intercept=fit_intercept, dropped=dropped
    )
    raw_terms = [(0.0, 0)] * (degree + 1)
    for power, mantissa, exponent in solve_factored_system(raw_system):
        raw_terms[power] = round_raw_term(mantissa, exponent)
    predictor = PolynomialPredictor(
        solve_to_predictor(system),
        raw_terms,
        origin,
        scale_exponent,
        has_intercept=fit_intercept,
    )
    return FitResult(predictor, has_intercept=fit_intercept, dropped=dropped)


def choose_scale_exponent(moments: "Moments") -> int:
    """Return e such that (x - mean) * 2**e is near 1, or 0 if no scale is needed."""
    std_exponent = frexp(moments.compute_std(1))[1]
    if abs(std_exponent) * moments.feature_count <= MAX_UNSCALED_EXPONENT:
        return 0
    limit = MAX_EXPONENT - 2  # both 2**limit and 2**-limit are normal floats
    return max(-limit, min(-std_exponent, limit))


def round_raw_term(mantissa: int, exponent: int) -> tuple[float, int]:
    """Round mantissa * 2**exponent to a pair (m, e) whose m fits any float format."""
    magnitude = bit_length(mantissa) + exponent
    if not mantissa or abs(magnitude) <= MAX_UNSCALED_EXPONENT:
        return quotient(mantissa, 1, exponent), 0
    return quotient(mantissa, 1, exponent - magnitude), magnitude
