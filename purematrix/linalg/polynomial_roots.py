"""The roots of a polynomial that has no repeated root. Domain: fixed-point integers.

Each approximation z takes Newton's step N = p(z) / p'(z), corrected for the others:

    z <- z - N / (1 - sum(N / (z - other)))

The disk of radius n |N| about z contains a root, and p(z) is evaluated exactly. Once
the n disks are small and disjoint, each provably contains one root. The precision
grows as the approximations approach each other, so close roots are resolved.

Cost: n^2 multiplications per sweep; about 10 sweeps, and more for close roots. Source:
Aberth, Iteration methods for finding all zeros of a polynomial simultaneously,
Mathematics of Computation 27 (1973).
"""

from math import cos, floor, pi, sin

from ..errors import ConvergenceError
from ..numeric.dyadic import bit_length, fixed
from ..numeric.gaussian import GaussianInteger
from .polynomials import divide_exactly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .polynomials import Polynomial

_GUARD_BITS = 24  # the last step rounds, and the radius of a disk is n times that error
_ANGLE_OFFSET = 0.7  # keeps the starting points asymmetric about both axes


def find_roots(
    polynomial: "Polynomial", accuracy: int
) -> tuple[list[GaussianInteger], int]:
    """Return each root times 2**bits, and bits, for a monic square-free polynomial.

    The relative error is at most 2**-accuracy. A real root has the imaginary part 0.
    Of a conjugate pair, only the root with the positive imaginary part is returned.

    >>> roots, bits = find_roots([1, 0, -2], 60)
    >>> sorted([root.real / 2**bits for root in roots])
    [-1.4142135623730951, 1.4142135623730951]
    """
    if not polynomial[-1]:
        roots, bits = find_roots(polynomial[:-1], accuracy)
        return roots + [GaussianInteger(0)], bits
    if len(polynomial) <= 2:
        return [GaussianInteger(-x << accuracy) for x in polynomial[1:]], accuracy

    roots, bits = _choose_starting_points(polynomial, accuracy + _GUARD_BITS)
    degree = len(roots)
    sweep_count = 0
    while sweep_count < degree * bits:  # a cluster of m roots gains 2.9 / m bits each
        sweep_count += 1
        radii = []
        for i in range(degree):
            separation = _measure_separation(roots[i], roots)
            if bit_length(separation) < accuracy + _GUARD_BITS:
                extra_bits = accuracy + 2 * _GUARD_BITS - bit_length(separation)
                roots = [z << extra_bits for z in roots]
                bits += extra_bits
                break
            step = _compute_newton_step(polynomial, roots[i], bits)
            radius = degree * (abs(step) + 2)  # each part of the step is rounded
            if radius << (accuracy + 1) <= separation:
                radii.append(radius)
            else:
                roots[i] -= _correct_step(step, roots[i], roots, bits)
        if len(radii) == degree:
            roots = list(map(_remove_noise, roots, radii))
            return [z for z in roots if z.imag >= 0], bits
    raise ConvergenceError(f"the roots did not converge in {sweep_count} sweeps")


def verify_factor(
    factor: "Polynomial",
    polynomial: "Polynomial",
    z: GaussianInteger,
    roots: list[GaussianInteger],
    bits: int,
) -> bool:
    """Return whether `factor` divides `polynomial`, and has the root that z stands for.

    `roots`, which contains z, and `bits` are the result of `find_roots(polynomial)`.
    """
    if not divide_exactly(polynomial, factor):
        return False
    # This disk contains a root of `factor`. If it is small, it contains only that of z.
    radius = (len(factor) - 1) * abs(_compute_newton_step(factor, z, bits))
    return 4 * radius <= _measure_separation(z, roots)


def _choose_starting_points(
    polynomial: "Polynomial", precision: int
) -> tuple[list[GaussianInteger], int]:
    """Return fixed-point numbers of about the roots' magnitudes, and their bits.

    Plot log2 |coefficient| against its index. An edge of the upper convex hull with
    width k and slope s indicates k roots of magnitude near 2**s.
    """
    heights = list(map(bit_length, polynomial))
    polar_points = []
    start = 0
    while start < len(polynomial) - 1:
        slope, end = max(
            ((heights[j] - heights[start]) / (j - start), j)
            for j in range(start + 1, len(polynomial))
            if polynomial[j]
        )
        for k in range(end - start):
            angle = 2 * pi * k / (end - start) + _ANGLE_OFFSET + start
            polar_points.append((slope, angle))
        start = end
    bits = precision + _GUARD_BITS + max(0, -floor(slope))  # the last slope is smallest
    points = []
    for slope, angle in polar_points:
        mantissa = 2.0 ** (slope - floor(slope))
        real = fixed(mantissa * cos(angle), bits + floor(slope))
        imag = fixed(mantissa * sin(angle), bits + floor(slope))
        points.append(GaussianInteger(real, imag))
    return points, bits


def _measure_separation(z: GaussianInteger, roots: list[GaussianInteger]) -> int:
    """Return the distance from z, which is in `roots`, to 0 or to the nearest other."""
    return min([abs(z)] + [abs(z - other) for other in roots if other is not z])


def _compute_newton_step(
    polynomial: "Polynomial", z: GaussianInteger, bits: int
) -> GaussianInteger:
    """Return p(z) / p'(z). Horner's rule gains `bits` fractional bits at each step."""
    value = GaussianInteger(0)
    derivative = GaussianInteger(0)
    for k, coefficient in enumerate(polynomial):
        derivative = derivative * z + value
        value = value * z + (coefficient << k * bits)
    return value // (derivative or 1)


def _correct_step(
    step: GaussianInteger, z: GaussianInteger, roots: list[GaussianInteger], bits: int
) -> GaussianInteger:
    """Return Newton's step for p(x) divided by (x - other), for each other root."""
    numerator = step << bits
    denominator = GaussianInteger(1 << bits)
    for other in roots:
        if other is not z:
            denominator -= numerator // (z - other)
    return numerator // (denominator or 1)


def _remove_noise(z: GaussianInteger, radius: int) -> GaussianInteger:
    """Zero each part within `radius` of 0.

    If the disk meets the real axis, its root is real: otherwise the conjugate would be
    a second root, closer than the other disks are.
    """
    real = z.real if abs(z.real) > radius else 0
    imag = z.imag if abs(z.imag) > radius else 0
    return GaussianInteger(real, imag)
