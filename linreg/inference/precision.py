"""How many digits the printed coefficients need to reproduce the predictions.

Where large terms cancel, as in a polynomial in years, rounding each coefficient to the
usual digits changes the predictions completely.
"""

from math import ceil, log

from purematrix.kernels import bit_length
from purematrix.runtime import MANTISSA

from ..moments.moments import TARGET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..moments.moments import Moments
    from ..predictors import LinearPredictor

MIN_DIGIT_COUNT = 8
# This many digits identify a float: 17 for a double.
MAX_DIGIT_COUNT = ceil(MANTISSA * log(2) / log(10)) + 1
# The printed model is accurate to this many digits of the standard deviation of y.
_PREDICTION_DIGIT_COUNT = 5


def count_required_digits(predictor: "LinearPredictor", moments: "Moments") -> int:
    """Return the significant digits to print. The count can exceed MAX_DIGIT_COUNT."""
    target_std = moments.compute_std(TARGET)
    coefficients = [predictor.intercept] + predictor.get_raw_coefficients()
    # Logarithms keep a large power of x from overflowing.
    log_terms = [
        log(abs(coefficient)) + _compute_log_rms(moments, column)
        for column, coefficient in enumerate(coefficients)
        if coefficient and moments.sums[column][column] > 0
    ]
    if not (target_std and log_terms):
        return MIN_DIGIT_COUNT
    canceled_digits = (max(log_terms) + log(len(log_terms)) - log(target_std)) / log(10)
    return max(ceil(canceled_digits) + _PREDICTION_DIGIT_COUNT, MIN_DIGIT_COUNT)


def format_centered_equation(predictor: "LinearPredictor", names: list[str]) -> str:
    """Return the model in the form that it is evaluated in, where nothing cancels."""
    terms = [repr(predictor.level)]
    for name, center, coefficient in zip(
        predictor.name_basis(names), predictor.center, predictor.coefficients
    ):
        terms.append(f"{repr(coefficient)} * ({name} - {repr(center)})")
    return " + ".join(terms)


def _compute_log_rms(moments: "Moments", column: int) -> float:
    """Return the logarithm of the root mean square of a column, to within 0.35."""
    bits = bit_length(moments.sums[column][column]) - bit_length(moments.sums[0][0])
    return (bits / 2 + moments.exponents[column] - moments.exponents[0]) * log(2)
