"""The product of matrices of Fractions, and the Kronecker product."""

from ..kernels.tuned import multiply_integers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Data, Rows


def multiply_fractions(left: "Rows", right: "Rows") -> "Data":
    """Multiply in integers, so that one fraction is reduced per entry, not per term."""
    from ..numeric.rational import clear_denominators, make_fraction

    if not right[0]:
        return ((),) * len(left)
    rows, row_denominators = zip(*map(clear_denominators, left))
    columns, column_denominators = zip(*map(clear_denominators, zip(*right)))
    integer_product = multiply_integers(rows, list(zip(*columns)))
    result = []
    for numerators, r in zip(integer_product, row_denominators):
        pairs = zip(numerators, column_denominators)
        result.append(tuple([make_fraction(x, r * c) for x, c in pairs]))
    return tuple(result)


def compute_kronecker(left: "Rows", right: "Rows") -> "Data":
    """Return the matrix whose block (i, j) is left[i][j] * right."""
    return tuple([tuple([x * y for x in a for y in b]) for a in left for b in right])
