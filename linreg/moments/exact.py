"""X'X without rounding.

Every float is an integer times a power of two. Each column is written as integers with
one exponent, so the Gram matrix of Z = [1, X, y] is a product of integer matrices. The
cost is m (p + 2)^2 / 2 multiplications for m rows.
"""

from math import log

from purematrix.kernels import exact_gram, to_integers

from .moments import Moments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector
    from ..data.batches import Batch


def compute_exact_moments(batch: "Batch", degree: int = 1) -> Moments:
    """Return the moments of `batch`; for a `degree` above 1, of its feature's powers.

    >>> from linreg.data import Batch
    >>> moments = compute_exact_moments(Batch.from_columns([[1, 2, 3], [3, 5, 7]]))
    >>> moments.get_gram([0, 1])
    Matrix([[3, 6], [6, 14]])
    """
    columns = [[1] * batch.row_count]
    exponents = [0]
    for column, rounding in zip(batch.columns, batch.rounding):
        integers, exponent = to_integers(
            list(map(float, column)) if rounding else column
        )
        columns.append(integers)
        exponents.append(exponent)

    column_rounding = [0.0] + batch.rounding
    for power in range(2, degree + 1):
        columns.insert(power, [x * y for x, y in zip(columns[1], columns[power - 1])])
        exponents.insert(power, power * exponents[1])
        column_rounding.insert(power, batch.rounding[0])

    weights = None
    if batch.weights:
        weights, half_exponent = _convert_weights(batch.weights)
        exponents = [exponent + half_exponent for exponent in exponents]

    sums = exact_gram(columns, weights)  # Z'WZ
    log_weight_sum = sum_log_weights(batch.weights)
    return Moments(sums, exponents, column_rounding, batch.row_count, log_weight_sum)


def sum_log_weights(weights: "Vector | None") -> float:
    """Return the sum of log(w), which the likelihood of a weighted fit needs."""
    return float(sum(map(log, weights or ())))


def _convert_weights(weights: "Vector") -> tuple[list[int], int]:
    """Return integers and h such that weights[i] == integers[i] * 2**(2 h)."""
    integers, exponent = to_integers(
        [w if type(w) is int else float(w) for w in weights]
    )
    half_exponent, remainder = divmod(exponent, 2)
    return [weight << remainder for weight in integers], half_exponent
