"""X'X in floats, for well-conditioned batches: several times faster than `exact`.

The columns are standardized before they are multiplied, and the shift is undone
exactly. Rounding moves each correlation by a few eps, and the coefficients by that
times the norm of the inverse correlation matrix. If that norm is small for each batch,
it is small for any union of batches.

With few columns, standardizing costs more than multiplying. `math.sumprod` rounds only
once, so it can take a column as it is, unless the mean dominates. The same norm then
includes the cancellation between the columns and the constant.
"""

from math import frexp, ldexp, sqrt

from purematrix.kernels import dot, dots, gram, invert, norm, split, subtract_dots
from purematrix.runtime import EPS, HAS_FAST_SUMPROD, MANTISSA, TINY

from .exact import sum_log_weights
from .moments import CONSTANT, Moments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Rows, Terms, Vector
    from ..data.batches import Batch

# The largest absolute row sum of the inverse correlation matrix that is accepted. A few
# eps times this is below the documented error of 1e-12.
_MAX_INVERSE_NORM = 300
# Products of up to four magnitudes between this and its reciprocal stay in range.
_MIN_MAGNITUDE = TINY**0.25
# Below this unexplained fraction of y'y, the residual sum of squares would lose more
# than 30% of its digits to cancellation.
_MIN_UNEXPLAINED_FRACTION = EPS**0.3
_SAMPLE_SIZE = 32
_MAX_RAW_COLUMNS = 12  # from here, standardizing and `gram` are as fast as sumprod
_MAX_RAW_OFFSET = 6  # in standard deviations; it cancels about 5 bits of a product
# Raw features add twice their squared offsets to the inverse norm. One or two features
# can therefore exceed _MAX_RAW_OFFSET, up to this sum of squares.
_MAX_SQUARED_OFFSETS = _MAX_INVERSE_NORM / 3
_GUARD_BITS = 4  # per column, so that converting the sums to integers loses nothing


def compute_float_moments(batch: "Batch", target_count: int = 1) -> "Moments | None":
    """Return the moments of `batch`, or None if floats are not accurate enough.

    The last `target_count` columns are targets, which can be collinear.
    """
    is_narrow = len(batch.columns) <= _MAX_RAW_COLUMNS
    try:
        if HAS_FAST_SUMPROD and is_narrow and not batch.weights:
            raw = _StandardizedBatch(batch, _list_max_offsets(batch, target_count))
            moments = _compute_checked_moments(raw, target_count)
            if moments:
                return moments
        standardized = _StandardizedBatch(batch)
        return _compute_checked_moments(standardized, target_count)
    except (OverflowError, ZeroDivisionError):
        return None


def _list_max_offsets(batch: "Batch", target_count: int) -> list[float]:
    """Return for each column the largest |mean| / std at which it can remain raw."""
    feature_count = len(batch.columns) - target_count
    limit = max(sqrt(_MAX_SQUARED_OFFSETS / max(feature_count, 1)), _MAX_RAW_OFFSET)
    return [limit] * feature_count + [_MAX_RAW_OFFSET] * target_count


class _StandardizedBatch:
    """The column of ones and each varying column, as (z - center) * factor * sqrt(w).

    `indices` has the index of each of these `columns` in the moments. `centers` has an
    entry for every column of the batch, constant ones included. A column whose mean is
    within `max_offsets` standard deviations of 0 has the center 0 and the factor 1.
    """

    def __init__(self, batch: "Batch", max_offsets: "Vector" = ()) -> None:
        self.batch = batch
        self._allows_raw = bool(max_offsets)
        roots = batch.weights and list(map(sqrt, batch.weights))
        self.columns: list[Vector] = [roots or (1.0,) * batch.row_count]
        self.indices = [CONSTANT]
        self.factors = [1.0]
        self.centers: list[float] = []
        self._totals: list[float | None] = [None]  # of each of `columns`, if known
        for j, column in enumerate(batch.columns):
            is_integer = not batch.rounding[j]
            first = column[0]
            if first == column[-1] and column.count(first) == batch.row_count:
                self.centers.append(int(first) if is_integer else float(first))
                continue
            center, std = _estimate_location(
                column, batch.weights, is_integer=is_integer
            )
            is_near_zero = max_offsets and abs(center) <= max_offsets[j] * std
            if is_near_zero and (is_integer or _has_only_floats(column)):
                center = 0
                std = 1.0
                self._totals.append(batch.totals[j])
            else:
                self._totals.append(None)
                column = _standardize_column(column, center, 1 / std, roots)
            self.columns.append(column)
            self.indices.append(j + 1)
            self.factors.append(1 / std)
            self.centers.append(center)

    def compute_products(self) -> list[list[float]]:
        """Return the Gram matrix of `columns`."""
        if not self._allows_raw:
            return gram(self.columns)
        products = [[float(self.batch.row_count)]]
        for k, column in enumerate(self.columns[1:], 1):
            new_row = [float(self._totals[k] or sum(column))]  # times the ones
            new_row += [float(dot(column, other)) for other in self.columns[1 : k + 1]]
            for row, product in zip(products, new_row):
                row.append(product)
            products.append(new_row)
        return products


def _has_only_floats(column: "Vector") -> bool:
    """After a product of two ints among floats, sumprod rounds every addition."""
    return set(map(type, column)) == {float}


def _estimate_location(
    column: "Vector", weights: "Vector | None", *, is_integer: bool
) -> tuple[float, float]:
    """Estimate the mean and the standard deviation. Their errors are undone exactly."""
    sample = column[:: len(column) // _SAMPLE_SIZE + 1]
    if weights:
        center = dot(weights, column) / sum(weights)
    else:
        center = sum(sample) / len(sample)
    if is_integer and abs(center) > 1 / sqrt(EPS):  # a float would round the difference
        center = sum(sample) // len(sample)
    std = norm([x - center for x in sample]) / sqrt(len(sample))
    return center, std or 1.0


def _standardize_column(
    column: "Vector", center: float, factor: float, roots: "Vector | None"
) -> "Vector":
    if roots:
        return [(x - center) * factor * root for x, root in zip(column, roots)]
    return [(x - center) * factor for x in column]


def _compute_checked_moments(
    standardized: _StandardizedBatch, target_count: int
) -> "Moments | None":
    batch = standardized.batch
    factors = standardized.factors
    products = standardized.compute_products()
    squares = [row[k] for k, row in enumerate(products)]
    if not all([_MIN_MAGNITUDE < x < 1 / _MIN_MAGNITUDE for x in squares + factors]):
        return None

    norms = list(map(sqrt, squares))
    correlations = _divide_symmetrically(products, norms)
    feature_count = len(batch.columns) - target_count
    size = len([j for j in standardized.indices if j <= feature_count])
    inverse, _ = invert([row[:size] for row in correlations[:size]])
    if not all([sum(map(abs, row)) < _MAX_INVERSE_NORM for row in inverse]):
        return None

    negated_fits: list[tuple[int, Terms]] = []
    for k in range(size, len(products)):  # each target that varies
        target_correlations = correlations[k][:size]
        slopes = dots(inverse, target_correlations)
        if 1 - dot(slopes, target_correlations) >= _MIN_UNEXPLAINED_FRACTION:
            continue
        # Sum the residuals in place of y, and add the fit back exactly.
        slopes = [slope * norms[k] / x for slope, x in zip(slopes, norms)]
        _replace_target_by_residuals(products, standardized.columns, k, slopes)
        target_index = standardized.indices[k]
        rounding = batch.rounding[:feature_count] + [batch.rounding[target_index - 1]]
        if not any(rounding) and products[k][k] < EPS * squares[k]:
            return None  # integers that fit exactly get an exact result
        terms = [
            (j,) + split(-slope * factor / factors[k])
            for j, slope, factor in zip(standardized.indices, slopes, factors)
        ]
        negated_fits.append((target_index, terms))

    centered_products = _divide_symmetrically(products, factors)
    moments = _convert_to_moments(centered_products, standardized.indices, batch)
    moments = moments.subtract_terms(negated_fits)
    return moments.subtract_center([-center for center in standardized.centers])


def _divide_symmetrically(rows: "Rows", divisors: "Vector") -> list[list[float]]:
    """Return rows[i][j] / divisors[i] / divisors[j]."""
    return [
        [x / row_divisor / divisor for x, divisor in zip(row, divisors)]
        for row, row_divisor in zip(rows, divisors)
    ]


def _replace_target_by_residuals(
    products: list[list[float]], columns: "list[Vector]", k: int, slopes: "Vector"
) -> None:
    """Replace the target columns[k] by y - X slopes, also in `products`."""
    feature_rows = list(zip(*columns[: len(slopes)]))
    columns[k] = subtract_dots(columns[k], slopes, feature_rows)
    products[k] = [float(dot(columns[k], column)) for column in columns]
    for row, product in zip(products, products[k]):
        row[k] = product


def _convert_to_moments(
    products: "Rows", indices: list[int], batch: "Batch"
) -> Moments:
    """Return the moments with `products` at `indices`, and zeros elsewhere."""
    size = len(batch.columns) + 1
    sums = [[0] * size for _ in range(size)]
    exponents = [0] * size
    for k, i in enumerate(indices):
        exponents[i] = (frexp(products[k][k])[1] - MANTISSA) // 2 - _GUARD_BITS
        for j, product in zip(indices[: k + 1], products[k]):
            sums[i][j] = sums[j][i] = int(ldexp(product, -exponents[i] - exponents[j]))
    rounding = [0.0] + batch.rounding
    log_weight_sum = sum_log_weights(batch.weights)
    return Moments(sums, exponents, rounding, batch.row_count, log_weight_sum)
