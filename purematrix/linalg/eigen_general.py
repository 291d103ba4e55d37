"""A v = value * v for any square A, from its Schur form A = Q T Q'.

A permutation first isolates the eigenvalues that are diagonal entries. One rotation per
2 x 2 block makes T triangular. The eigenvalues are then on its diagonal, and each
eigenvector follows by back substitution. A defective matrix yields nearly parallel
eigenvectors. Domain: real or complex.

Cost: about 15 n^3 operations. Source: Golub and Van Loan, Matrix Computations, ch. 7.
"""

from math import ldexp

from .. import linalg
from ..errors import MatrixError
from ..kernels.tuned import dot
from ..numeric.dtypes import COMPLEX, get_dtype
from ..runtime import EPS, HAS_COMPLEX
from .balancing import apply_balancing, compute_balancing
from .block_triangular import find_diagonal_blocks
from .fields import COMPLEX_FIELD, REAL_FIELD, get_field
from .schur import compute_schur
from .symmetry import is_hermitian
from .transformations import ZERO_THRESHOLD, transpose_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Rows, Vector
    from .fields import Field, Lists

# Times n and the largest entry: a tenth of the documented bound on the residual.
_RESIDUAL_TOLERANCE = 5 * EPS


def compute_eig(rows: "Rows") -> "tuple[list[Entry], Rows]":
    """Return the sorted eigenvalues, and a matrix with the eigenvectors as columns.

    The real eigenvalues of a real matrix are floats, and all others are complex.
    """
    if is_hermitian(rows):
        real_values, vectors = linalg.eigen_symmetric.compute_eigh(rows, 0.0)
        return [get_field(rows).zero + x for x in real_values], vectors
    for is_balanced in (True, False):
        form = _TriangularForm(rows, is_balanced=is_balanced, has_vectors=True)
        vectors = form.compute_vectors()
        # Balancing improves the eigenvalues, but can increase the residual of a vector.
        if not any(form.exponents) or _has_small_residuals(rows, form.values, vectors):
            break
    pairs = sorted(zip(form.values, vectors), key=lambda pair: _get_parts(pair[0]))
    return [value for value, _ in pairs], transpose_rows([v for _, v in pairs])


def compute_eigenvalues(rows: "Rows") -> "list[Entry]":
    """Return the eigenvalues as `compute_eig` does, without the cost of the vectors."""
    if is_hermitian(rows):
        real_values = linalg.eigen_symmetric.compute_eigenvalues(rows)
        return [get_field(rows).zero + x for x in real_values]
    form = _TriangularForm(rows, is_balanced=True, has_vectors=False)
    return sorted(form.values, key=_get_parts)


def _get_parts(z: "Entry") -> tuple[float, float]:
    return (z.real, z.imag) if get_dtype(z) == COMPLEX else (z, 0.0)


class _TriangularForm:
    """The triangular T and the unitary Q of the permuted and balanced matrix.

    `values` are the eigenvalues of A, in the order of the diagonal of T.
    """

    def __init__(self, rows: "Rows", *, is_balanced: bool, has_vectors: bool) -> None:
        blocks = find_diagonal_blocks(rows)
        self._order = [i for block in blocks for i in block]
        permuted = [[rows[i][j] for j in self._order] for i in self._order]
        self.exponents = compute_balancing(permuted) if is_balanced else [0] * len(rows)
        self._matrix_field = get_field(rows)
        self._field = self._matrix_field  # of T and Q
        balanced = apply_balancing(permuted, self.exponents)
        normalized, exponent = self._field.normalize_matrix(balanced)
        self._t, self._q = compute_schur(normalized, blocks_only=not has_vectors)

        self._pair_starts: set[int] = set()  # of the conjugate pairs of a real A
        isolated = {block[0] for block in blocks if len(block) == 1}
        self.values: list[Entry] = []
        for k, i in enumerate(self._order):
            if k + 1 < len(rows) and self._t[k + 1][k]:
                self._triangularize_block(k)
            if i in isolated:
                self.values.append(rows[i][i])
            else:
                self.values.append(self._extract_value(k, exponent))

    def _extract_value(self, k: int, exponent: int) -> "Entry":
        if k - 1 in self._pair_starts:
            return self._field.conjugate(self.values[k - 1])
        if self._is_real(k):
            return REAL_FIELD.scale_entry(
                self._field.get_real_part(self._t[k][k]), exponent
            )
        return self._field.scale_entry(self._t[k][k], exponent)

    def _is_real(self, k: int) -> bool:
        return self._matrix_field is REAL_FIELD and k not in self._pair_starts

    def _triangularize_block(self, k: int) -> None:
        """Rotate an eigenvector of the 2 x 2 block at k onto the first axis."""
        t = self._t
        a, b = t[k][k : k + 2]
        c, d = t[k + 1][k : k + 2]
        half_gap = (a - d) / 2
        discriminant = half_gap * half_gap + b * c
        field = self._matrix_field
        if field is REAL_FIELD and discriminant < 0:
            if not HAS_COMPLEX:
                raise MatrixError(
                    "the matrix has complex eigenvalues, but this runtime has no "
                    "complex type"
                )
            field = self._field = COMPLEX_FIELD
            self._pair_starts.add(k)
        # The eigenvalue is d + offset, and its eigenvector is (offset, c).
        root = field.compute_sqrt(discriminant)
        if field.get_real_part(field.conjugate(root) * half_gap) < 0:
            root = -root  # avoids cancellation
        offset = half_gap + root
        length = field.compute_norm((offset, c))
        cosine = offset / length
        sine = c / length
        conjugate_cosine = field.conjugate(cosine)
        conjugate_sine = field.conjugate(sine)

        pairs = list(zip(t[k], t[k + 1]))
        t[k] = [conjugate_cosine * x + conjugate_sine * y for x, y in pairs]
        t[k + 1] = [cosine * y - sine * x for x, y in pairs]
        for row in t[: k + 2] + self._q:
            x, y = row[k : k + 2]
            row[k] = cosine * x + sine * y
            row[k + 1] = conjugate_cosine * y - conjugate_sine * x
        t[k][k] = d + offset
        t[k + 1][k] = 0.0

    def compute_vectors(self) -> "Lists":
        """Return the unit eigenvector of A for each of `values`."""
        field = self._field
        largest_exponent = max(self.exponents)
        positions = sorted(range(len(self._order)), key=lambda k: self._order[k])
        rows = [self._q[k] for k in positions]
        scales = [ldexp(1.0, self.exponents[k] - largest_exponent) for k in positions]
        vectors: Lists = []
        for k in range(len(rows)):
            if k - 1 in self._pair_starts:
                vectors.append(list(field.conjugate_vector(vectors[-1])))
                continue
            x = _compute_triangular_eigenvector(self._t, k)
            vector = [dot(x, row[: k + 1]) * s for row, s in zip(rows, scales)]
            vector = _normalize_vector(vector, field)
            if self._is_real(k) and field is not REAL_FIELD:
                real_parts = list(map(field.get_real_part, vector))
                vector = _normalize_vector(real_parts, REAL_FIELD)
            vectors.append(vector)
        return vectors


def _compute_triangular_eigenvector(t: "Rows", k: int) -> "Vector":
    """Return the first k + 1 entries of the eigenvector for t[k][k]; the rest are 0."""
    value = t[k][k]
    min_gap = max(EPS * abs(value), ZERO_THRESHOLD)  # for repeated eigenvalues
    x: list[Entry] = [1.0]
    for i in reversed(range(k)):
        gap = value - t[i][i]
        if abs(gap) <= min_gap:
            gap = min_gap
        x.insert(0, dot(x, t[i][i + 1 : k + 1]) / gap)
        magnitude = abs(x[0])
        if magnitude > 1:  # rescale to prevent overflow
            x = [y / magnitude for y in x]
    return x


def _normalize_vector(vector: "Vector", field: "Field") -> "list[Entry]":
    """Scale to norm 1, such that the largest entry is real and positive."""
    (scaled,), _ = field.normalize_matrix([vector])
    largest = max(scaled, key=abs)
    if not largest:
        return scaled
    ratios = [x / largest for x in scaled]
    ratios[scaled.index(largest)] = field.zero + 1.0  # z / z can be inexact
    length = field.compute_norm(ratios)
    return [x / length for x in ratios]


def _has_small_residuals(rows: "Rows", values: "Vector", vectors: "Rows") -> bool:
    normalized, exponent = get_field(rows).normalize_matrix(rows)
    tolerance = _RESIDUAL_TOLERANCE * len(rows)
    for value, vector in zip(values, vectors):
        field = get_field([[value]])
        scaled_value = field.scale_entry(value, -exponent)
        pairs = zip(normalized, vector)
        residual = [dot(row, vector) - scaled_value * x for row, x in pairs]
        if not (any(vector) and field.compute_norm(residual) <= tolerance):
            return False
    return True
