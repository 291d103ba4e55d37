"""The Gram-Schmidt process, without normalization. Domain: Fractions, exactly.

    v <- a - sum((a . u) / (u . u) u, for each earlier nonzero result u)

In floats one pass can lose orthogonality; `orthonormal_basis` is the version for those.

Cost: 2 m n^2 operations on Fractions, for n vectors of length m.
"""

from ..kernels.portable import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .._typing import Entry, Rows, Vector


def generate_orthogonal_vectors(
    vectors: "Rows",
) -> "Iterator[tuple[Vector, list[Entry]]]":
    """Yield, for each vector, its part that is orthogonal to the preceding ones.

    Each comes with its coefficients on the earlier nonzero results. The part is zero
    if the vector depends on the preceding ones.
    """
    basis: list[tuple[Vector, Entry]] = []  # each vector, and its squared norm
    for vector in vectors:
        coefficients = [dot(vector, u) / squared_norm for u, squared_norm in basis]
        remainder = vector
        for coefficient, (u, _) in zip(coefficients, basis):
            remainder = [x - coefficient * y for x, y in zip(remainder, u)]
        yield remainder, coefficients
        if any(remainder):
            basis.append((remainder, dot(remainder, remainder)))
