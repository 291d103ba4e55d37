"""A = Q H Q', where H is zero below its subdiagonal, by Arnoldi's method.

Column k of A Q = Q H says that A q_k is a combination of q_0 to q_(k+1). Gram-Schmidt
therefore yields the next column of Q and a column of H. The subdiagonal is real, so for
a Hermitian A, H is real and tridiagonal (Lanczos' method). Domain: real or complex.

Cost: 2 n^3 multiplications. Source: Golub and Van Loan, Matrix Computations.
"""

from ..kernels.tuned import dot
from .fields import get_field
from .orthonormal_basis import OrthonormalBasis
from .transformations import transpose_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Rows
    from .fields import Lists


def reduce_to_hessenberg(rows: "Rows") -> "tuple[Lists, Lists]":
    """Return the rows of H and of Q, for a matrix whose largest entry is near 1."""
    field = get_field(rows)
    basis = OrthonormalBasis(len(rows), field)
    basis.extend_by_axis()
    columns = []
    for k in range(len(rows)):
        q = basis.vectors[k]
        column = basis.add_vector([dot(row, q) for row in rows])
        columns.append(column + [field.zero] * (len(rows) - len(column)))
    return transpose_rows(columns), basis.rows


def reduce_to_tridiagonal(rows: "Rows") -> "tuple[list[float], list[float], Lists]":
    """Return the diagonal and the subdiagonal of H, and the rows of Q, for A = A'."""
    field = get_field(rows)
    basis = OrthonormalBasis(len(rows), field)
    basis.extend_by_axis()
    diagonal = []
    subdiagonal: list[float] = []
    for k in range(len(rows)):
        q = basis.vectors[k]
        image = [dot(row, q) for row in rows]
        # Subtracting the two terms that are not zero saves a pass of Gram-Schmidt.
        if k:
            previous = basis.vectors[k - 1]
            image = [x - subdiagonal[-1] * y for x, y in zip(image, previous)]
        alpha = field.get_real_part(dot(field.conjugate_vector(q), image))
        diagonal.append(alpha)
        if k + 1 < len(rows):
            remainder = [x - alpha * y for x, y in zip(image, q)]
            subdiagonal.append(basis.add_vector(remainder)[-1])
    return diagonal, subdiagonal, basis.rows
