"""A = U diagonal(s) V', with orthonormal U and V, by the method of Golub and Kahan.

A recurrence reduces A to a real diagonal d and superdiagonal e, while Gram-Schmidt
keeps the right vectors orthonormal. Sweeps of rotations then drive e to zero; each is a
shifted QR step on A'A, which is never formed. U is the factor Q of A V. The error of
every singular value is a few EPS times the largest one. Domain: real or complex.

Cost: about 4 m n^2 + 5 n^3 multiplications. Sources: Golub and Van Loan, Matrix
Computations, ch. 8; Barlow, Reorthogonalization for the Golub-Kahan-Lanczos bidiagonal
reduction, Numerische Mathematik 124 (2013).
"""

from math import copysign

from ..errors import ConvergenceError
from ..kernels.tuned import dot, norm
from ..numeric.dyadic import scale_float
from ..runtime import EPS
from .fields import get_field
from .orthonormal_basis import OrthonormalBasis
from .transformations import (
    MIN_NORM,
    accumulate_sweeps,
    compute_givens,
    find_block_start,
    multiply_vectors,
    transpose_rows,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .._typing import Rows
    from .fields import Lists
    from .transformations import Sweep

MAX_SWEEPS = 60  # per singular value; two or three are typical
# No shift separates values that are closer than its own rounding error, so the
# tolerance grows by one rounding error after every so many sweeps on one value.
_SWEEPS_PER_TOLERANCE_STEP = 4


def compute_svd(rows: "Rows") -> "tuple[Lists, list[float], Lists]":
    """Return the rows of U, the descending singular values, and the rows of V'."""
    if len(rows) < len(rows[0]):
        left, values, right = compute_svd(transpose_rows(rows))
        return transpose_rows(right), values, transpose_rows(left)
    field = get_field(rows)
    normalized, exponent = field.normalize_matrix(rows)
    d, e, basis_rows = _reduce_to_bidiagonal(normalized)
    rotated = accumulate_sweeps(list(_generate_sweeps(d, e)), len(d))
    order = sorted(range(len(d)), key=lambda k: (-abs(d[k]), k))
    values = [scale_float(abs(d[k]), exponent) for k in order]
    v_columns = multiply_vectors(basis_rows, [rotated[k] for k in order])
    # In descending order, Gram-Schmidt changes no A v by more than its rounding error.
    u = OrthonormalBasis(len(rows), field)
    for image in multiply_vectors(normalized, v_columns):
        u.add_vector(image)
    return u.rows, values, [list(field.conjugate_vector(v)) for v in v_columns]


def compute_singular_values(rows: "Rows") -> list[float]:
    """Return the descending singular values, without the cost of U and V."""
    if len(rows) < len(rows[0]):
        rows = transpose_rows(rows)
    normalized, exponent = get_field(rows).normalize_matrix(rows)
    d, e, _ = _reduce_to_bidiagonal(normalized)
    for _sweep in _generate_sweeps(d, e):
        pass
    return sorted([scale_float(abs(x), exponent) for x in d], reverse=True)


def _reduce_to_bidiagonal(rows: "Rows") -> "tuple[list[float], list[float], Lists]":
    """Return d, e, and the rows of the matrix with the columns v_k.

    A v_k = d_k u_k + e_(k-1) u_(k-1), and A' u_k = d_k v_k + e_k v_(k+1).
    """
    field = get_field(rows)
    adjoint = [field.conjugate_vector(column) for column in zip(*rows)]
    basis = OrthonormalBasis(len(adjoint), field)
    basis.extend_by_axis()
    u = [field.zero] * len(rows)
    d: list[float] = []
    e: list[float] = []
    beta = 0.0
    while True:
        v = basis.vectors[-1]
        remainder = [dot(row, v) - beta * x for row, x in zip(rows, u)]
        alpha = field.compute_norm(remainder)
        d.append(alpha)
        if len(d) == len(adjoint):
            return d, e, basis.rows
        divisor = max(alpha, MIN_NORM)
        u = [x / divisor for x in remainder]
        beta = basis.add_vector(
            [dot(row, u) - alpha * x for row, x in zip(adjoint, v)]
        )[-1]
        e.append(beta)


def _generate_sweeps(d: list[float], e: list[float]) -> "Iterator[Sweep]":
    """Drive e to zero in place, and yield the rotations of the columns."""
    rounding_error = EPS * max(map(abs, d + e))
    last = len(d) - 1
    sweep_count = 0
    while last > 0:
        tolerance = rounding_error * (1 + sweep_count // _SWEEPS_PER_TOLERANCE_STEP)
        first = find_block_start(e, last, tolerance)
        if first == last:
            last -= 1
            sweep_count = 0
            continue
        sweep_count += 1
        if sweep_count > MAX_SWEEPS + len(d):
            raise ConvergenceError(f"singular value {last} did not converge")
        zero_indices = [k for k in range(first, last) if abs(d[k]) <= tolerance]
        if zero_indices:
            _annihilate_row(d, e, zero_indices[-1], last)
        else:
            yield _run_sweep(d, e, first, last)


def _annihilate_row(d: list[float], e: list[float], k: int, last: int) -> None:
    """Zero row k, whose negligible diagonal entry would stall the sweeps."""
    bulge = e[k]
    d[k] = 0.0
    e[k] = 0.0
    for j in range(k + 1, last + 1):
        cosine, sine, d[j] = compute_givens(d[j], bulge)
        if j < last:
            bulge = -sine * e[j]
            e[j] *= cosine


def _run_sweep(d: list[float], e: list[float], first: int, last: int) -> "Sweep":
    """Create a bulge with the shifted rotation, and chase it down the block."""
    # The shift is the smaller singular value of the trailing block [[a, b], [0, c]].
    a = abs(d[last - 1])
    b = e[last - 1]
    c = abs(d[last])
    shift = 2 * a * c / (norm((a + c, b)) + norm((a - c, b)))
    # (d^2 - shift^2) / d, without cancellation in the squares.
    x = (abs(d[first]) - shift) * (copysign(1.0, d[first]) + shift / d[first])
    bulge = e[first]
    sweep = []
    for k in range(first, last):
        # Rotate columns k and k + 1, which moves the bulge below the diagonal.
        cosine, sine, r = compute_givens(x, bulge)
        if k > first:
            e[k - 1] = r
        x = cosine * d[k] + sine * e[k]
        e[k] = cosine * e[k] - sine * d[k]
        bulge = sine * d[k + 1]
        d[k + 1] *= cosine
        sweep.append((k, cosine, sine))

        # Rotate rows k and k + 1, which moves it above the superdiagonal.
        cosine, sine, d[k] = compute_givens(x, bulge)
        x = cosine * e[k] + sine * d[k + 1]
        d[k + 1] = cosine * d[k + 1] - sine * e[k]
        if k + 1 < last:
            bulge = sine * e[k + 1]
            e[k + 1] *= cosine
    e[last - 1] = x
    return sweep
