"""An orthonormal basis that grows by classical Gram-Schmidt. Domain: real or complex.

    r = Q'a,   w = a - Q r,   q = w / |w|

A pass consists of dot products only, which an interpreter executes about three times as
fast as the vector updates of Householder's method. If it cancels most of a, its
rounding errors leave w far from orthogonal, and it is repeated on w. That keeps Q
orthonormal to working precision. QR, the SVD and the eigenvalues all build on it.

Cost: 2 m k multiplications per pass, for k vectors of length m. Source: Daniel, Gragg,
Kaufman and Stewart, Reorthogonalization and stable algorithms for updating the
Gram-Schmidt QR factorization, Mathematics of Computation 30 (1976).
"""

from math import sin

from ..kernels.tuned import dot
from ..runtime import EPS
from .transformations import MIN_NORM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Vector
    from .fields import Field, Lists

# A vector that loses half of its norm in each of these passes is in the span of Q.
_MAX_PASSES = 3
# On |Q'q|: the rounding errors of r, of Q r, of the subtraction and of the checksum.
_ORTHOGONALITY_TOLERANCE = 4 * EPS


class OrthonormalBasis:
    """The matrix Q, initially without columns, as `rows` and as column `vectors`."""

    def __init__(self, dimension: int, field: "Field") -> None:
        self.rows: Lists = [[] for _ in range(dimension)]
        self.vectors: Lists = []
        self._field = field
        self._conjugates: list[Vector] = []
        # A pseudorandom combination of the rows of Q'. Its product with w estimates
        # |Q'w|, and so detects errors that grow slowly, without any large cancellation.
        self._checksum = [field.zero] * dimension

    def add_vector(self, vector: "Vector") -> "list[Entry]":
        """Add one column to Q, unless it is square, and return r with Q r = `vector`.

        The coefficient of the new column is a float >= 0.
        """
        if len(self.vectors) == len(self.rows):
            return self._project_vector(vector)
        coefficients, remainder, length = self._orthogonalize_vector(vector)
        if length:
            self._append_vector([x / length for x in remainder])
        else:
            self.extend_by_axis()
        return coefficients + [length]

    def extend_by_axis(self) -> None:
        """Add a column to Q, from a coordinate axis that is far from its span.

        It is one of the first k + 1 axes, which preserves a block triangular structure.
        """
        axis = [self._field.zero] * len(self.rows)
        if not self.vectors:
            axis[0] += 1.0
            self._append_vector(axis)
            return
        candidates = self.rows[: len(self.vectors) + 1]
        norms = list(map(self._field.compute_norm, candidates))
        axis[norms.index(min(norms))] += 1.0
        self.add_vector(axis)

    def _project_vector(self, vector: "Vector") -> "list[Entry]":
        return [dot(conjugate, vector) for conjugate in self._conjugates]

    def _orthogonalize_vector(
        self, vector: "Vector"
    ) -> "tuple[list[Entry], Vector, float]":
        """Return r, w and |w|. The last is 0 if `vector` is in the span of Q."""
        length = self._field.compute_norm(vector)
        if not self.vectors and length > MIN_NORM:
            return [], vector, length
        coefficients: list[Entry] = []
        for pass_index in range(_MAX_PASSES):
            step = self._project_vector(vector)
            vector = [x - dot(row, step) for x, row in zip(vector, self.rows)]
            if pass_index:
                step = [x + y for x, y in zip(coefficients, step)]
            coefficients = step
            previous_length = length
            length = self._field.compute_norm(vector)
            if length <= MIN_NORM:
                break
            if 2 * length < previous_length:
                continue
            if pass_index or self._is_orthogonal(vector, length):
                return coefficients, vector, length
        return coefficients, vector, 0.0

    def _is_orthogonal(self, vector: "Vector", length: float) -> bool:
        estimate = abs(dot(self._checksum, vector) / length)
        return bool(estimate <= _ORTHOGONALITY_TOLERANCE)

    def _append_vector(self, vector: "list[Entry]") -> None:
        conjugate = self._field.conjugate_vector(vector)
        weight = sin(len(self.vectors) ** 2 + 1)
        self._checksum = [x + weight * y for x, y in zip(self._checksum, conjugate)]
        self._conjugates.append(conjugate)
        self.vectors.append(vector)
        for row, x in zip(self.rows, vector):
            row.append(x)
