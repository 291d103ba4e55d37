"""A = V diagonal(values) V' for a Hermitian A, by the shifted QR algorithm.

Lanczos' method reduces A to a real diagonal d and off-diagonal e. Sweeps of rotations
then drive e to zero, its last entry cubically. V is unitary, and the error of every
eigenvalue is a few EPS times the largest one. Domain: real or complex.

Cost: about 5 n^3 multiplications. Source: Golub and Van Loan, Matrix Computations,
ch. 8.
"""

from math import copysign, isfinite

from .. import linalg
from ..errors import ConvergenceError
from ..kernels.portable import dot
from ..kernels.tuned import norm
from ..numeric.dtypes import COMPLEX
from ..numeric.dyadic import fixed, quotient, scale_float
from ..runtime import EPS, MANTISSA
from .fields import get_field
from .hessenberg import reduce_to_tridiagonal
from .symmetry import symmetrize_matrix
from .transformations import (
    accumulate_sweeps,
    compute_givens,
    find_block_start,
    multiply_vectors,
    transpose_rows,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .._typing import FloatVector, Rows
    from .fields import Lists
    from .transformations import Sweep

MAX_SWEEPS = 60  # per eigenvalue; two or three are typical
# From this block size on, a sweep costs more than the Newton steps that replace it.
_MIN_REFINED_SIZE = 8
_MAX_NEWTON_STEPS = 4
_ERROR_FACTOR = 8  # times n EPS and the norm, it bounds the error of an eigenvalue
# An asymmetry of this many roundings of the largest entry in its row or column changes
# the eigenvalues no more than the algorithm does, and is usual in computed matrices.
_ROW_ROUNDING_COUNT = 16


def compute_eigh(rows: "Rows", rounding: float) -> "tuple[list[float], Lists]":
    """Return the ascending eigenvalues, and the rows of V."""
    symmetric = symmetrize_matrix(rows, "eigh", rounding, _ROW_ROUNDING_COUNT)
    normalized, exponent = get_field(rows).normalize_matrix(symmetric)
    d, e, basis_rows = reduce_to_tridiagonal(normalized)
    rotated = accumulate_sweeps(list(_generate_sweeps(d, e)), len(d))
    vectors = multiply_vectors(basis_rows, rotated)
    candidates = _find_diagonal_candidates(normalized, d)
    if candidates:
        _match_diagonal(normalized, d, vectors, candidates)
    order = sorted(range(len(d)), key=lambda k: (d[k], k))
    values = [scale_float(d[k], exponent) for k in order]
    return values, transpose_rows([vectors[k] for k in order])


def compute_eigenvalues(rows: "Rows") -> list[float]:
    """Return the values of `compute_eigh` for an exactly Hermitian matrix."""
    normalized, exponent = get_field(rows).normalize_matrix(rows)
    d, e, _ = reduce_to_tridiagonal(normalized)
    for _sweep in _generate_sweeps(d, e):
        pass
    if _find_diagonal_candidates(normalized, d):  # the decision needs the vectors
        return compute_eigh(rows, 0.0)[0]
    return sorted([scale_float(x, exponent) for x in d])


def _generate_sweeps(d: list[float], e: list[float]) -> "Iterator[Sweep]":
    """Drive e to zero in place, and yield the rotations."""
    tolerance = EPS * max(map(abs, d + e))
    for last in reversed(range(1, len(d))):
        sweep_count = 0
        while abs(e[last - 1]) > tolerance:
            sweep_count += 1
            if sweep_count > MAX_SWEEPS + len(d):
                raise ConvergenceError(f"eigenvalue {last} did not converge")
            first = find_block_start(e, last, tolerance)
            shift = _compute_wilkinson_shift(d[last - 1], e[last - 1], d[last])
            if sweep_count == 1 and last - first >= _MIN_REFINED_SIZE:
                shift = _refine_shift(d[first : last + 1], e[first:last], shift)
            yield _run_sweep(d, e, first, last, shift)


def _compute_wilkinson_shift(a: float, b: float, c: float) -> float:
    """Return the eigenvalue of [[a, b], [b, c]] that is nearer to c."""
    half_gap = (a - c) / 2
    return c - b * b / (half_gap + copysign(norm((half_gap, b)), half_gap))


def _refine_shift(d: "FloatVector", e: "FloatVector", shift: float) -> float:
    """Move `shift` toward an eigenvalue, which saves about every second sweep.

    This is Newton's method for a zero of the last pivot of the block minus shift I.
    """
    for _ in range(_MAX_NEWTON_STEPS):
        pivot = d[0] - shift
        slope = -1.0
        for x, y in zip(d[1:], e):
            ratio = y / (pivot or EPS)
            pivot = x - shift - ratio * y
            slope = ratio * ratio * slope - 1
        step = pivot / slope
        if not isfinite(step):
            break
        shift -= step
        if step * step < EPS:  # the convergence is quadratic
            break
    return shift


def _compute_error_bound(values: "FloatVector") -> float:
    return _ERROR_FACTOR * len(values) * EPS * max(map(abs, values))


def _find_diagonal_candidates(rows: "Rows", values: "FloatVector") -> dict[int, float]:
    """Map the index of each eigenvalue that nearly equals a diagonal entry to that."""
    field = get_field(rows)
    diagonal = [field.get_real_part(row[i]) for i, row in enumerate(rows)]
    error_bound = _compute_error_bound(values)
    candidates = {}
    for k, value in enumerate(values):
        distances = [abs(x - value) for x in diagonal]
        distance = min(distances)
        if 0 < distance <= error_bound:
            candidates[k] = diagonal[distances.index(distance)]
    return candidates


def _match_diagonal(
    rows: "Rows", values: list[float], vectors: "Rows", candidates: dict[int, float]
) -> None:
    """Replace each of `values` that equals its candidate with that diagonal entry.

    A rounding error left on the diagonal of A - value I would look like a small entry
    in other units, and make that matrix regular. The Rayleigh quotient v'Av / v'v
    decides, because its error is the square of the error of the eigenvector v.
    """
    if get_field(rows).dtype == COMPLEX:
        rows = linalg.real_form.embed_complex(rows)
        vectors = list(map(linalg.real_form.stack_parts, vectors))
    bits = 2 * MANTISSA
    fixed_rows = [[fixed(x, bits) for x in row] for row in rows]
    tolerance = _compute_error_bound(values) ** 2
    for k, entry in candidates.items():
        v = [fixed(x, bits) for x in vectors[k]]
        image = [dot(row, v) for row in fixed_rows]
        square = dot(v, v)
        difference = quotient(
            dot(v, image) - fixed(entry, bits) * square, square, -bits
        )
        if abs(difference) <= tolerance:
            values[k] = entry


def _run_sweep(
    d: list[float], e: list[float], first: int, last: int, shift: float
) -> "Sweep":
    """Create a bulge with the shifted rotation, and chase it down the block."""
    x = d[first] - shift
    bulge = e[first]
    sweep = []
    for k in range(first, last):
        cosine, sine, r = compute_givens(x, bulge)
        if k > first:
            e[k - 1] = r
        # Rotate the 2 x 2 block at k from both sides, which preserves its trace.
        t = (d[k + 1] - d[k]) * sine + 2 * cosine * e[k]
        d[k] += sine * t
        d[k + 1] -= sine * t
        e[k] = cosine * t - e[k]
        x = e[k]
        if k + 1 < last:
            bulge = sine * e[k + 1]
            e[k + 1] *= cosine
        sweep.append((k, cosine, sine))
    return sweep
