"""The exact change of basis from powers of x to powers of t = (x - origin) * 2**e."""

from purematrix.kernels import bit_length, root_quotient, split

from .moments import Moments

# Limits the ratio of two sums of squares, so that its square root fits a 32-bit float.
_MAX_RATIO_BITS = 120


def shift_polynomial_basis(
    moments: Moments, origin: float, *, has_intercept: bool
) -> Moments:
    """Return the moments of t, t^2, ..., given those of x, x^2, ...

    Without an intercept the basis is x, x t, x t^2, ..., which is zero at x = 0. Each
    round replaces one factor x by t in the higher powers, by the identity
    x^k - origin x^(k-1) = x^(k-1) t.
    """
    degree = moments.feature_count
    rounding = list(moments.rounding)
    for k in range(1 if has_intercept else 2, degree + 1):
        previous = moments
        moments = moments.subtract_terms(
            [(j, [(j - 1,) + split(origin)]) for j in range(degree, k - 1, -1)]
        )
        if moments.sums[k][k]:
            # Rounding x moves the new column about k times as far as the old one.
            rounding[k] *= k * _compute_norm_ratio(previous, moments, k)
    return Moments(
        moments.sums,
        moments.exponents,
        rounding,
        moments.row_count,
        moments.log_weight_sum,
    )


def scale_polynomial_basis(moments: Moments, scale_exponent: int) -> Moments:
    """Return the moments with power k multiplied by 2**(k * scale_exponent)."""
    exponents = list(moments.exponents)
    for k in range(1, moments.feature_count + 1):
        exponents[k] += k * scale_exponent
    return moments.replace_sums(moments.sums, exponents)


def _compute_norm_ratio(old: Moments, new: Moments, j: int) -> float:
    """Return the norm of column j in `old`, divided by its norm in `new`."""
    numerator = old.sums[j][j]
    denominator = new.sums[j][j]
    if min(numerator, denominator) < 0:
        raise ValueError("the moments are not valid: a sum of squares is negative")
    exponent = 2 * (old.exponents[j] - new.exponents[j])
    max_exponent = _MAX_RATIO_BITS + bit_length(denominator) - bit_length(numerator)
    return root_quotient(numerator, denominator, min(exponent, max_exponent))
