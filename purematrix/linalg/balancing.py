"""Balancing: the similarity a_ij 2**(p_j - p_i) that equalizes rows and columns.

It changes no eigenvalue and adds no rounding error, but can reduce the norm of A, to
which the errors of the computed eigenvalues are proportional.

Cost: n^2 per pass. Source: Parlett and Reinsch, Balancing a matrix for calculation of
eigenvalues and eigenvectors, Numerische Mathematik 13 (1969).
"""

from math import frexp, ldexp

from .fields import get_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Rows

_MAX_PASSES = 50


def compute_balancing(rows: "Rows") -> list[int]:
    """Return p such that row k and column k have similar norms after the scaling."""
    magnitudes = list(map(get_field(rows).get_magnitudes, rows))
    for k, row in enumerate(magnitudes):
        row[k] = 0.0  # the scaling does not change the diagonal
    exponents = [0] * len(rows)
    for _ in range(_MAX_PASSES):
        previous_exponents = list(exponents)
        for k, row in enumerate(magnitudes):
            row_norm = max(row)
            column_norm = max([other[k] for other in magnitudes])
            if not (row_norm and column_norm):
                continue
            exponent = int((frexp(row_norm)[1] - frexp(column_norm)[1]) / 2)
            if abs(exponent) > 1:
                exponents[k] += exponent
                row[:] = [ldexp(x, -exponent) for x in row]
                for other in magnitudes:
                    other[k] = ldexp(other[k], exponent)
        if exponents == previous_exponents:
            break
    return exponents


def apply_balancing(rows: "Rows", exponents: list[int]) -> "Rows":
    """Return the matrix a_ij 2**(p_j - p_i), for the `exponents` p."""
    if not any(exponents):
        return rows
    scale = get_field(rows).scale_entry
    return [
        [scale(x, c - r) for x, c in zip(row, exponents)]
        for row, r in zip(rows, exponents)
    ]
