"""A = Q R, with orthonormal columns in Q and an upper triangular R.

Gram-Schmidt adds the columns of A to the basis Q one by one, and their coefficients are
the columns of R. The diagonal of R is real and >= 0. Domain: real or complex.

Cost: m n^2 multiplications, and up to twice that for nearly dependent columns.
"""

from ..errors import make_overflow_error
from .fields import get_field
from .orthonormal_basis import OrthonormalBasis
from .transformations import transpose_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Rows
    from .fields import Field, Lists


def compute_qr(rows: "Rows") -> "tuple[Lists, Lists]":
    """Return the rows of the thin factors Q and R."""
    field = get_field(rows)
    columns, exponents = field.normalize_vectors(list(zip(*rows)))
    q, r = factor_columns(columns, field)
    try:
        r_columns = list(map(field.scale_vector, zip(*r), exponents))
    except OverflowError:  # otherwise the caller finds the infinite entry
        raise make_overflow_error() from None
    return q, transpose_rows(r_columns)


def factor_columns(columns: "Rows", field: "Field") -> "tuple[Lists, Lists]":
    """Return the rows of Q and R, for columns whose largest entries are near 1."""
    size = min(len(columns), len(columns[0]))
    basis = OrthonormalBasis(len(columns[0]), field)
    r_columns = []
    for column in columns:
        coefficients = basis.add_vector(column)
        r_columns.append(coefficients + [field.zero] * (size - len(coefficients)))
    r = transpose_rows(r_columns)
    for i, row in enumerate(r):
        row[i] += field.zero  # in the dtype of the other entries
    return basis.rows, r
