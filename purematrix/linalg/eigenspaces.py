"""Eigenvalues with exact multiplicities, and their eigenspaces, for ints and Fractions.

`spectrum` finds the roots of the characteristic polynomial. The eigenspace of an exact
eigenvalue is the exact null space of A - value I.

The dimension of any other eigenspace is exact too. If f is a square-free factor of the
characteristic polynomial, the null space of f(A) is the sum of the eigenspaces of the
roots of f. A is diagonalizable on that space, so there the multiplicity of each root
is the dimension of its eigenspace.

Cost: up to n^4 operations on integers of up to n times the length of an entry.
"""

from ..errors import MatrixError
from ..kernels.portable import compute_dot_table, make_identity
from ..kernels.tuned import product
from ..numeric.dtypes import FRACTION, INT, convert_rows
from ..numeric.surd import Surd
from .characteristic import compute_charpoly, expand_characteristic, require_integers
from .echelon import compute_null_space
from .eigenvectors import approximate_eigenvectors, normalize_fractions
from .exact_cost import scale_to_integers
from .gram_schmidt import generate_orthogonal_vectors
from .polynomials import factor_square_free
from .spectrum import choose_accuracy, find_eigenvalues

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, IntRows, Rows
    from .polynomials import Polynomial
    from .spectrum import Eigenvalue

    # An eigenvalue, its multiplicity, and the basis vectors of its eigenspace.
    Eigenspace = tuple[Eigenvalue, int, Rows]

MAX_SIZE = 50
# `eig` takes the exact route up to these limits, where that costs milliseconds.
MAX_EIG_SIZE = 10
MAX_EIG_BITS = 256


def compute_eigenspaces(
    rows: "Rows", dtype: int, *, use_surds: bool = False
) -> "list[tuple[Entry, int, Rows]]":
    """Return (value, multiplicity, basis) triples, sorted by real, then imaginary part.

    `basis` is a matrix, as rows, whose columns are the eigenvectors. A rational value
    has type `dtype`, and its basis is the null space in Fractions. With `use_surds`, a
    root of a quadratic factor is likewise exact, as a Surd. Any other value is a float
    or a complex number, with unit vectors. Raises MatrixError for inexact entries, and
    if A exceeds the limits.

    >>> [space[:2] for space in compute_eigenspaces([[2, 1], [0, 2]], INT)]
    [(2, 2)]
    """
    if dtype > FRACTION:
        raise MatrixError(
            "eigenspaces requires ints or Fractions, because rounding changes "
            "multiplicities; use eig, or Matrix.parse to read decimals exactly"
        )
    max_bits = _compute_max_bits(len(rows))
    matrix, denominator = require_integers(rows, "eigenspaces", MAX_SIZE, max_bits)
    result: list[tuple[Entry, int, Rows]] = []
    for eigenvalue, multiplicity, vectors in _find_eigenspaces(
        matrix, denominator, use_surds=use_surds
    ):
        value = eigenvalue.exact
        if value is None:
            value = eigenvalue.compute_approximation()
        elif dtype == INT and not isinstance(value, Surd):
            value = value.numerator
        result.append((value, multiplicity, list(zip(*vectors))))
    return result


def _compute_max_bits(size: int) -> int:
    """Return the entry length b that can take tens of seconds; 16 bits at MAX_SIZE.

    For closely spaced eigenvalues the time is proportional to n^4 (b + 60)^3.
    """
    return int(76 * (MAX_SIZE / max(size, 1)) ** (4 / 3)) - 60


def scale_small_matrix(rows: "Rows", dtype: int) -> "tuple[IntRows, int] | None":
    """Return `scale_to_integers`, or None unless A is exact and small."""
    if dtype > FRACTION or len(rows) > MAX_EIG_SIZE:
        return None
    return scale_to_integers(rows, MAX_EIG_BITS)


def try_exact_eig(rows: "Rows", dtype: int) -> "tuple[list[Entry], Rows] | None":
    """Return what `compute_eig` does, or None unless A is small and exact.

    The values are those of `compute_eigenspaces`, rounded. The vectors of one real
    eigenvalue are orthonormal, and repeat if there are fewer than its multiplicity.
    """
    scaled = scale_small_matrix(rows, dtype)
    if scaled is None:
        return None
    values = []
    columns = []
    for eigenvalue, multiplicity, vectors in _find_eigenspaces(*scaled):
        if not eigenvalue.root.imag:
            steps = generate_orthogonal_vectors(convert_rows(vectors, FRACTION))
            vectors = [normalize_fractions(vector) for vector, _ in steps]
        values += [eigenvalue.compute_approximation()] * multiplicity
        columns += [vectors[k % len(vectors)] for k in range(multiplicity)]
    return values, list(zip(*columns))


def try_exact_eigenvalues(rows: "Rows", dtype: int) -> "list[Entry] | None":
    """Return the values of `try_exact_eig`, without computing the vectors."""
    scaled = scale_small_matrix(rows, dtype)
    if scaled is None:
        return None
    matrix, denominator = scaled
    accuracy = choose_accuracy(matrix)
    eigenvalues = []
    for factor, multiplicity in factor_square_free(expand_characteristic(matrix)):
        eigenvalues += find_eigenvalues(factor, denominator, accuracy) * multiplicity
    eigenvalues += [value.conjugate() for value in eigenvalues if value.root.imag]
    eigenvalues.sort(key=lambda value: value.compute_sort_key())
    return [value.compute_approximation() for value in eigenvalues]


def _find_eigenspaces(
    matrix: "IntRows", denominator: int, *, use_surds: bool = False
) -> "list[Eigenspace]":
    spaces = []
    for factor, multiplicity in factor_square_free(expand_characteristic(matrix)):
        parts = [(factor, 1)]
        if multiplicity > 1 and len(factor) > 2:  # a linear factor needs no dimension
            parts = _split_by_dimension(matrix, factor)
        for part, dimension in parts:
            pairs = _find_bases(
                matrix, denominator, part, dimension, use_surds=use_surds
            )
            spaces += [(value, multiplicity, vectors) for value, vectors in pairs]
    for value, multiplicity, vectors in list(spaces):
        if value.root.imag:
            conjugates = [list(map(_conjugate_entry, vector)) for vector in vectors]
            spaces.append((value.conjugate(), multiplicity, conjugates))
    spaces.sort(key=lambda space: space[0].compute_sort_key())
    return spaces


def _conjugate_entry(x: "Entry") -> "Entry":
    if isinstance(x, Surd):
        return x.conjugate()
    return complex(x.real, 0 - x.imag) if isinstance(x, complex) else x


def _find_bases(
    matrix: "IntRows",
    denominator: int,
    factor: "Polynomial",
    dimension: int,
    *,
    use_surds: bool,
) -> "list[tuple[Eigenvalue, Rows]]":
    """Return each root of `factor` with its eigenvectors, at a sufficient accuracy."""
    accuracy = choose_accuracy(matrix)
    while True:
        values = find_eigenvalues(factor, denominator, accuracy, use_surds=use_surds)
        pairs = []
        for value in values:
            vectors: Rows | None
            if value.exact is None:
                vectors = approximate_eigenvectors(matrix, value, dimension, accuracy)
            else:
                shifted = subtract_diagonal(matrix, value.exact * denominator)
                vectors = _compute_null_vectors(shifted)
            if vectors is None:
                break
            pairs.append((value, vectors))
        if len(pairs) == len(values):
            return pairs
        accuracy *= 2


def subtract_diagonal(rows: "Rows", value: "Entry") -> "Rows":
    """Return A - value I."""
    result = [list(row) for row in rows]
    for i, row in enumerate(result):
        row[i] -= value
    return result


def _compute_null_vectors(rows: "Rows") -> "Rows":
    return list(zip(*compute_null_space(rows, FRACTION, 0.0)))


def _split_by_dimension(
    matrix: "IntRows", factor: "Polynomial"
) -> "list[tuple[Polynomial, int]]":
    """Return pairs (f, d), where f has the roots whose eigenspace has dimension d."""
    value: Rows = make_identity(len(matrix))
    for coefficient in factor[1:]:  # Horner's rule
        value = subtract_diagonal(product(value, matrix), -coefficient)
    basis = _compute_null_vectors(value)
    # The last nonzero entry of a basis vector is a 1 that no other has, so those
    # entries of any vector in the span are its coordinates.
    indices = [max([i for i, x in enumerate(vector) if x]) for vector in basis]
    restriction = compute_dot_table([matrix[i] for i in indices], basis)
    coefficients = compute_charpoly(restriction, FRACTION)
    return factor_square_free([x.numerator for x in coefficients])
