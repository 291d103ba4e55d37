"""The matrix exponential by scaling and squaring: exp(A) = exp(A / 2^s) ^ (2^s).

For a matrix of small norm, the Pade approximant of degree 9 is accurate to the last
digit. Each squaring at least doubles its relative error. If the estimate of that error
exceeds the guarantee, as for a stiff matrix, `exponential_fixed_point` takes over.
Domain: real or complex.

Cost: 5 + s products and a solve. Source: Al-Mohy and Higham, A new scaling and
squaring algorithm for the matrix exponential, SIAM J. Matrix Anal. Appl. 31 (2009).
"""

from math import exp, frexp, ldexp

from .. import linalg
from ..kernels.portable import make_identity
from ..kernels.tuned import apply_entrywise, dots, product
from ..numeric.dtypes import COMPLEX, FLOAT, convert_rows, get_dtype
from ..runtime import EPS, MAX_ERROR, TINY
from ..validation import check_overflow
from .fields import get_field
from .norms import compute_infinity_norm
from .solve import solve_columns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import FloatVector, Rows

_DEGREE = 9
_MAX_GROWTH = 2.09  # of |A^k|^(1/k); up to it, that degree suffices for 64-bit floats
# Of one product or solve, relative to the norms of its operands. An entry of a complex
# product is a real dot product of twice the length, so the same figure applies.
_STEP_ERROR = 2 * EPS


def compute_exponential(rows: "Rows") -> "Rows":
    """Return exp(A), to 10 digits in norm, or raise MatrixError."""
    field = get_field(rows)
    float_rows = convert_rows(rows, field.dtype)
    normalized, exponent = field.normalize_matrix(float_rows)
    norm_exponent = frexp(_estimate_norm(normalized))[1] + exponent
    result = _try_exponential(float_rows, max(norm_exponent - 1, 0))  # a norm below 2
    if result:
        return result
    if field.dtype == COMPLEX:
        real_form = linalg.real_form.embed_complex(rows)
        return linalg.real_form.extract_complex(compute_exponential(real_form))
    norm_exponent = frexp(compute_infinity_norm(normalized))[1] + exponent
    return linalg.exponential_fixed_point.compute_exponential(rows, norm_exponent)


def _try_exponential(rows: "Rows", squaring_count: int) -> "Rows | None":
    """Return exp(A) from float arithmetic, or None if it can be inaccurate."""
    field = get_field(rows)
    scaled = [field.scale_vector(row, -squaring_count) for row in rows]
    even_powers = _compute_even_powers(scaled)
    # The norm was an estimate from below, so the powers can call for more scaling.
    growth = _bound_growth(even_powers)
    extra_count = max(frexp(growth / _MAX_GROWTH)[1], 0)
    squaring_count += extra_count
    factor = ldexp(1.0, -extra_count)
    result = _evaluate_pade(scaled, even_powers, factor)
    if not squaring_count:
        return result
    # The terms of the approximant can cancel by a factor of exp(|A|).
    error = _STEP_ERROR * exp(factor * max(_estimate_norm(scaled), growth))
    size = _estimate_norm(result)
    for _ in range(squaring_count):
        result = product(result, result)
        check_overflow(result)
        previous_size = size
        size = _estimate_norm(result)
        if size < TINY:  # only underflow justifies that; cancellation does not
            if previous_size * previous_size >= TINY:
                return None
        else:
            # An error E in X becomes X E + E X, which can be large beside X X.
            error = (2 * error + _STEP_ERROR) * (previous_size / size) * previous_size
        if not error <= MAX_ERROR:  # or is NaN
            return None
    return result


def _estimate_norm(rows: "Rows") -> float:
    """Estimate the 2-norm by a step of power iteration from the largest row."""
    field = get_field(rows)
    row_norms = list(map(field.compute_norm, rows))
    largest = max(row_norms)
    if not largest:
        return 0.0
    direction = [x / largest for x in rows[row_norms.index(largest)]]
    return field.compute_norm(dots(rows, field.conjugate_vector(direction)))


def _combine_matrices(coefficients: "FloatVector", matrices: "list[Rows]") -> "Rows":
    """Return the sum of coefficients[k] * matrices[k]."""
    return [dots(list(zip(*rows)), coefficients) for rows in zip(*matrices)]


def _compute_even_powers(a: "Rows") -> "list[Rows]":
    """Return I, A^2, A^4, A^6 and A^8."""
    square = product(a, a)
    powers: list[Rows] = [convert_rows(make_identity(len(a)), FLOAT), square]
    while len(powers) <= _DEGREE // 2:
        powers.append(product(powers[-1], square))
    return powers


def _bound_growth(even_powers: "list[Rows]") -> float:
    """Bound |A^k|^(1/k) for the even k > 10 in the error of the approximant.

    Each such power is a product of factors A^6 and A^8.
    """
    field = get_field(even_powers[-1])
    sixth, eighth = map(field.compute_matrix_norm, even_powers[-2:])
    return float(max(sixth ** (1 / 6), eighth ** (1 / 8)))


def _evaluate_pade(a: "Rows", even_powers: "list[Rows]", factor: float) -> "Rows":
    """Return the approximant inverse(even - odd) (even + odd) of exp(factor * A)."""
    coefficients = [1.0]
    for k in range(_DEGREE):
        divisor = (2 * _DEGREE - k) * (k + 1)
        coefficients.append(factor * coefficients[-1] * (_DEGREE - k) / divisor)
    even = _combine_matrices(coefficients[::2], even_powers)
    odd = product(a, _combine_matrices(coefficients[1::2], even_powers))
    numerator = apply_entrywise("+", even, odd)
    denominator = apply_entrywise("-", even, odd)
    dtype = get_dtype(a[0][0])
    columns = solve_columns(denominator, dtype, list(zip(*numerator)), dtype, 0.0)
    return list(zip(*columns))
