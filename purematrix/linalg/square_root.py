"""The principal square root X of a matrix: X X = A. Domain: real or complex.

For the Schur form A = Q T Q', X = Q U Q', where U U = T. Both U and T are triangular in
blocks of size 1 or 2, so a real matrix needs no complex arithmetic for its complex
eigenvalues. Each block of U follows from those to its left and below it:

    U_jj = sqrt(T_jj)
    U_ii U_ij + U_ij U_jj = T_ij - sum of U_ik U_kj over i < k < j

A singular matrix is first restricted to its column space. For a Hermitian matrix, T is
diagonal.

Cost: about 20 n^3 operations. Source: Higham, Computing real square roots of a real
matrix, Linear Algebra and its Applications 88/89 (1987).
"""

from math import sqrt

from .. import linalg
from ..errors import MatrixError, SingularMatrixError
from ..kernels.tuned import apply_entrywise, norm, product
from ..numeric.dtypes import COMPLEX, FLOAT, convert_rows, get_dtype
from ..runtime import ACCURACY_EXPONENT, EPS, HAS_COMPLEX
from .balancing import apply_balancing, compute_balancing
from .fields import COMPLEX_FIELD, REAL_FIELD, get_field
from .lu import LUFactors
from .norms import compute_norm
from .rank import compute_rank
from .symmetry import is_hermitian

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .._typing import Entry, Rows
    from .fields import Field, Lists

# Rounding errors split an eigenvalue with a Jordan block of size k by EPS**(1 / k).
# This covers k <= 4, with a margin.
_CLUSTER_TOLERANCE: float = EPS**0.2


def compute_square_root(rows: "Rows", dtype: int, rounding: float) -> "Rows":
    """Return the square root of a nonempty square matrix; see `Matrix.sqrtm`."""
    rank = compute_rank(rows, dtype, rounding)
    float_rows = convert_rows(rows, max(dtype, FLOAT))
    if not rank:
        return float_rows
    matrix, exponent = _normalize_matrix(float_rows)
    if is_hermitian(matrix):
        root = _compute_hermitian_root(matrix, rank)
    else:
        root = _compute_general_root(matrix, rank, rounding)
    field = get_field(root)
    return [field.scale_vector(row, exponent) for row in root]


def _normalize_matrix(rows: "Rows") -> "tuple[Rows, int]":
    """Return A / 4**e and e, such that no product of entries overflows."""
    field = get_field(rows)
    exponent = field.normalize_matrix(rows)[1] // 2
    return [field.scale_vector(row, -2 * exponent) for row in rows], exponent


def _compute_adjoint(rows: "Rows", field: "Field") -> "Rows":
    return [field.conjugate_vector(column) for column in zip(*rows)]


def _compute_scalar_root(x: "Entry", cut_slope: float = 0.0) -> "Entry":
    """Return the principal root, negated if it is within `cut_slope` of -i."""
    if get_dtype(x) != COMPLEX and x >= 0:
        return REAL_FIELD.compute_sqrt(x)
    if not HAS_COMPLEX:
        raise MatrixError(
            "the matrix has a negative eigenvalue, but this runtime has no complex type"
        )
    root = COMPLEX_FIELD.compute_sqrt(x)
    return -root if root.real <= -cut_slope * root.imag and root.imag < 0 else root


def _compute_hermitian_root(rows: "Rows", rank: int) -> "Rows":
    values, vectors = linalg.eigen_symmetric.compute_eigh(rows, 0.0)
    size = len(rows)
    order = sorted(range(size), key=lambda k: abs(values[k]))
    rounding_error = size * EPS * abs(values[order[-1]])
    diagonal = [row[i] for i, row in enumerate(rows)]  # `eigh` can return these exactly
    roots = [0.0] * size
    for k in order[size - rank :]:
        if not -rounding_error <= values[k] < 0 or values[k] in diagonal:
            roots[k] = _compute_scalar_root(values[k])
    scaled = [[x * scale for x, scale in zip(row, roots)] for row in vectors]
    root = product(scaled, _compute_adjoint(vectors, get_field(rows)))
    # Rounding errors would make the root of a positive semidefinite A asymmetric.
    if COMPLEX not in map(get_dtype, roots):
        total = apply_entrywise("+", root, _compute_adjoint(root, get_field(rows)))
        return [[x / 2 for x in row] for row in total]
    return root


def _compute_general_root(rows: "Rows", rank: int, rounding: float) -> "Rows":
    """Return a root whose residual is small, or raise MatrixError."""
    dtype = get_field(rows).dtype
    relative_error = max(EPS, rounding) ** ACCURACY_EXPONENT  # of X X - A, in norm
    tolerance = relative_error * compute_norm(rows, dtype, "fro")
    for root in _generate_roots(rows, rank):
        residual = apply_entrywise("-", product(root, root), rows)
        if get_field(root).compute_norm([x for r in residual for x in r]) <= tolerance:
            return root
    raise MatrixError(
        "the matrix has no principal square root, to within the rounding error of its "
        "entries: the eigenvalue 0 has fewer eigenvectors than its multiplicity"
    )


def _generate_roots(rows: "Rows", rank: int) -> "Iterator[Rows]":
    """Yield candidates for the root of A, in order of preference."""
    # Balancing makes the root independent of units, but can increase its residual.
    balancings = [compute_balancing(rows)]
    if any(balancings[0]):
        balancings.append([0] * len(rows))
    for exponents in balancings:
        balanced = apply_balancing(rows, exponents)
        # Copies of a negative eigenvalue can be computed on both sides of the branch
        # cut. Their roots then cancel, so the second attempt moves the cut below them.
        for cut_slope in (0.0, _CLUSTER_TOLERANCE):
            try:
                if rank < len(rows):
                    root = _compute_singular_root(balanced, rank, cut_slope)
                else:
                    root = _compute_regular_root(balanced, cut_slope)
            except (SingularMatrixError, ZeroDivisionError):
                continue
            yield apply_balancing(root, [-e for e in exponents])


def _compute_singular_root(rows: "Rows", rank: int, cut_slope: float) -> "Rows":
    """For A = C K, where C is a basis of the columns, X = C inverse(sqrt(K C)) K."""
    left_vectors, _, _ = linalg.svd.compute_svd(rows)
    basis = [row[:rank] for row in left_vectors]
    coefficients = product(_compute_adjoint(basis, get_field(rows)), rows)
    root = _compute_regular_root(product(coefficients, basis), cut_slope)
    dtype = get_field(root).dtype
    columns = convert_rows(list(zip(*coefficients)), dtype)
    solutions = linalg.solve.solve_columns(root, dtype, columns, dtype, 0.0)
    return product(basis, list(zip(*solutions)))


def _compute_regular_root(rows: "Rows", cut_slope: float) -> "Rows":
    """Return Q U Q'. It is real if A is, and no eigenvalue is on the branch cut."""
    matrix, exponent = _normalize_matrix(rows)
    t, q = linalg.schur.compute_schur(matrix)
    u: Lists = [[0.0] * len(t) for _ in t]
    blocks: list[range] = []
    start = 0
    while start < len(t):
        if start + 1 < len(t) and t[start + 1][start]:
            block = range(start, start + 2)
            _store_block_root(t, u, start, cut_slope)
        else:
            block = range(start, start + 1)
            u[start][start] = _compute_scalar_root(t[start][start], cut_slope)
        for row_block in reversed(blocks):
            _solve_block(t, u, row_block, block)
        blocks.append(block)
        start = block.stop
    root = product(product(q, u), _compute_adjoint(q, get_field(rows)))
    is_complex = any([COMPLEX in map(get_dtype, row) for row in root])
    field = COMPLEX_FIELD if is_complex else REAL_FIELD
    return [field.scale_vector(row, exponent) for row in root]


def _store_block_root(t: "Rows", u: "Lists", k: int, cut_slope: float) -> None:
    """Store the root of the 2 x 2 block B at index k of T in U.

    It is r I + (B - m I) / (2 r), for the mean m of the eigenvalues of B, and the mean
    r of their roots.
    """
    a, b = t[k][k : k + 2]
    c, d = t[k + 1][k : k + 2]
    half_gap = (a - d) / 2
    r = _compute_mean_root(a, b, c, d, cut_slope)
    u[k][k : k + 2] = [r + half_gap / (2 * r), b / (2 * r)]
    u[k + 1][k : k + 2] = [c / (2 * r), r - half_gap / (2 * r)]


def _compute_mean_root(
    a: "Entry", b: "Entry", c: "Entry", d: "Entry", cut_slope: float
) -> "Entry":
    """Return the mean of the roots of the eigenvalues of [[a, b], [c, d]]."""
    mean = (a + d) / 2
    discriminant = (a - d) * (a - d) / 4 + b * c
    if get_dtype(mean) != COMPLEX and discriminant < 0:  # a conjugate pair
        imaginary_part = sqrt(-discriminant)
        larger_part = sqrt((norm((mean, imaginary_part)) + abs(mean)) / 2)
        if mean >= 0:
            return larger_part
        real_part = imaginary_part / larger_part / 2
        if real_part > cut_slope * larger_part:
            return real_part
    offset = _compute_scalar_root(discriminant)
    larger_value = max(mean + offset, mean - offset, key=abs)
    smaller_value = (a * d - b * c) / larger_value  # a subtraction could cancel
    larger_root = _compute_scalar_root(larger_value, cut_slope)
    return (larger_root + _compute_scalar_root(smaller_value, cut_slope)) / 2


def _solve_block(t: "Rows", u: "Lists", row_block: range, column_block: range) -> None:
    """Store U_ij in U. Its equation is a linear system with at most four unknowns."""
    positions = [(i, j) for i in row_block for j in column_block]
    inner = range(row_block.stop, column_block.start)
    system = []
    right_side = []
    for i, j in positions:
        coefficients = [0.0] * len(positions)
        for k in row_block:
            coefficients[positions.index((k, j))] += u[i][k]
        for k in column_block:
            coefficients[positions.index((i, k))] += u[k][j]
        system.append(coefficients)
        right_side.append(t[i][j] - sum([u[i][k] * u[k][j] for k in inner]))
    for (i, j), x in zip(positions, LUFactors(system).solve(right_side)):
        u[i][j] = x
