"""The product of matrices of small ints, with a whole row in one big integer.

    pack(b) = sum of b[j] * 2**(w j)

That is linear in b, so row i of A B is unpack(sum of a_ik * pack(row k of B)), if each
of its entries fits in w bits. The loop over j then runs inside the integer arithmetic.

Cost: m k multiplications of a small int by one of w n bits, for A of m x k and B of
k x n. The method is known as Kronecker substitution.
"""

from struct import Struct

from .portable import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Data, IntRows, IntVector

_TYPE_CODES = {16: "h", 32: "i", 64: "q"}  # of a signed field with this many bits


def _find_max_magnitude(rows: "IntRows") -> int:
    return max(max(map(max, rows)), -min(map(min, rows)))


def compute_field_bound(left: "IntRows", right: "IntRows") -> int:
    """Bound each entry of `right`, and each sum of products with a row of `left`."""
    return len(left[0]) * max(_find_max_magnitude(left), 1) * _find_max_magnitude(right)


def try_packed_product(left: "IntRows", right: "IntRows") -> "Data | None":
    """Return the product of nonempty matrices, or None if an entry can exceed 64 bits.

    >>> try_packed_product([[1, -2]], [[3, 4], [5, -6]])
    ((-7, 16),)
    """
    bound = compute_field_bound(left, right)
    sufficient_bits = [bits for bits in _TYPE_CODES if bound < 1 << (bits - 1)]
    if not sufficient_bits:
        return None
    field_bits = min(sufficient_bits)
    width = len(right[0])
    layout = Struct(f"<{width}{_TYPE_CODES[field_bits]}")

    def read_fields(row: "IntVector") -> int:
        return int.from_bytes(layout.pack(*row), "little")

    # Inverting the sign bit of a two's complement field adds 2**(w - 1) to its value,
    # which makes it nonnegative, so that it borrows nothing from the next field.
    sign_bits = read_fields([-1 << (field_bits - 1)] * width)
    packed_rows = [(read_fields(row) ^ sign_bits) - sign_bits for row in right]
    result = []
    for row in left:
        fields = (dot(row, packed_rows) + sign_bits) ^ sign_bits
        result.append(layout.unpack(fields.to_bytes(layout.size, "little")))
    return tuple(result)
