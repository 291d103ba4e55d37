"""`curve_fit`: the least-squares fit of a function with nonlinear parameters."""

from math import isfinite, sqrt

from purematrix import Matrix
from purematrix.kernels import get_type_rounding, is_sequence, norm, to_float
from purematrix.runtime import EPS, TINY

from ..data.slices import read_all
from ..errors import make_zero_weight_error
from ..solvers.levenberg_marquardt import solve_levenberg_marquardt
from ..solvers.linearization import Point, Problem
from ..validation.conversion import convert_column, convert_real
from ..validation.parameters import check_integer
from ..validation.values import check_vector, check_weights

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .._typing import ColumnLike, TableLike, Unchecked, Vector
    from ..solvers.linearization import Linearization

    _CurveFitTuple = tuple[list[float], "Matrix | None"]
else:
    _CurveFitTuple = tuple  # MicroPython has no tuple[]

# Larger predictions count as an overflow, so that the solver can combine them.
_MAX_NORM = EPS / TINY


class CurveFit(_CurveFitTuple):
    """The tuple parameters, covariance, as `curve_fit` returns it.

    `stderr` has the standard error of each parameter, and `rss` is the weighted
    residual sum of squares.
    """

    stderr: list[float]
    rss: float

    @property
    def parameters(self) -> list[float]:
        """The fitted parameters, in the order of `p0`."""
        return self[0]

    @property
    def covariance(self) -> "Matrix | None":
        """The covariance of the parameters; None with as many rows as parameters."""
        return self[1]


def curve_fit(
    f: "Callable[..., float]",
    x: "TableLike",
    y: "ColumnLike",
    p0: "ColumnLike",
    sample_weight: "ColumnLike | None" = None,
    *,
    max_iter: int = 2000,
) -> CurveFit:
    """Return the parameters that minimize sum(w_i * (y_i - f(x_i, *parameters))^2).

    `x` has a number or a row per observation, and `f` is called with one at a time.
    The search starts at `p0`, and finds a local minimum. A row with a `sample_weight`
    of 0 is excluded. The covariance is rss / (n - p) times the inverse of J'WJ, for n
    rows, p parameters and the Jacobian J.

    Raises ValueError for invalid input, or if `f` is undefined at `p0`. Raises
    ConvergenceError if no minimum is found in `max_iter` iterations, or if a parameter
    is not identifiable.

    >>> fit = curve_fit(lambda x, a, b: a * b**x, [0, 1, 2], [3, 6, 12], p0=[1, 1])
    >>> [round(parameter, 9) for parameter in fit.parameters]
    [3.0, 2.0]
    """
    if not callable(f):
        raise TypeError(f"f must be a function, got {type(f).__name__}")
    max_iter = check_integer("max_iter", max_iter, minimum=1)
    start = _read_start(p0)
    inputs = _read_inputs(x)
    targets, _ = check_vector(_read_aligned(y, "y", len(inputs)), "y")
    weights: Vector = [1] * len(inputs)
    if sample_weight is not None:
        values = _read_aligned(sample_weight, "sample_weight", len(inputs))
        weights = check_weights(values)

    curve = WeightedCurve(f, inputs, weights)
    weighted_targets = curve.weight_values([targets[i] for i in curve.row_indices])
    if len(weighted_targets) < len(start):
        raise ValueError(
            f"p0 has {len(start)} parameters, but x has only "
            f"{len(weighted_targets)} rows with a positive weight"
        )
    predictions, precision = curve.check_start(start)
    if max(norm(predictions), norm(weighted_targets)) > _MAX_NORM:
        raise ValueError(f"y or f(x, *p0) has a norm above {_MAX_NORM:.0e}; rescale y")
    problem = Problem(curve.predict, weighted_targets, precision)
    point = Point(start, predictions, weighted_targets)
    model = solve_levenberg_marquardt(problem, point, max_iter)
    return _make_result(model, max(weights))


class WeightedCurve:
    """Evaluates `f` on the rows of positive weight, times the root of each weight.

    The weights are divided by the largest one.
    """

    def __init__(
        self, f: "Callable[..., float]", inputs: "Sequence[object]", weights: "Vector"
    ) -> None:
        largest = max(weights)
        if not largest:
            raise make_zero_weight_error()
        self.row_indices = [i for i, weight in enumerate(weights) if weight]
        self._f = f
        self._inputs = [inputs[i] for i in self.row_indices]
        self._factors = [sqrt(weights[i] / largest) for i in self.row_indices]

    def weight_values(self, values: "Vector") -> list[float]:
        """Return the weighted form of `values`, which has one number per row."""
        return [factor * float(value) for factor, value in zip(self._factors, values)]

    def check_start(self, start: "Vector") -> "tuple[list[float], float]":
        """Return the predictions at `start`, and the machine epsilon of their type."""
        values = []
        precision = EPS
        for index, x in zip(self.row_indices, self._inputs):
            try:
                value = self._f(x, *start)
            except Exception as error:
                if not _is_domain_error(error):
                    raise
                raise ValueError(
                    f"f(x, *p0) at row {index} (x = {x!r}) raised "
                    f"{type(error).__name__}: {error}"
                ) from None
            try:
                values.append(convert_real(value))
            except ValueError as error:
                raise ValueError(f"f(x, *p0) at row {index} is {error}") from None
            if hasattr(value, "dtype"):
                precision = max(precision, get_type_rounding(value))
        return self.weight_values(values), precision

    def predict(self, parameters: "Vector") -> "list[float] | None":
        """Return the predictions, or None if one is not a finite real number."""
        if not all(map(isfinite, parameters)):
            return None
        f = self._f
        arguments = tuple(parameters)
        try:
            values = [f(x, *arguments) for x in self._inputs]
            convert_real(sum(values))  # raises ValueError if complex or not finite
            predictions = self.weight_values(values)
        except Exception as error:
            if not _is_domain_error(error):
                raise
            return None
        if norm(predictions) > _MAX_NORM:
            return None
        return predictions


def _is_domain_error(error: Exception) -> bool:
    """Return whether `error` can come from the values of the parameters."""
    if isinstance(error, TypeError):
        return "complex" in str(error)  # as in exp((-1.0) ** 0.5)
    return isinstance(error, (ArithmeticError, ValueError))


def _read_start(p0: object) -> list[float]:
    values = read_all(p0, "p0")
    if not values:
        raise ValueError("p0 is empty; it needs a starting value for each parameter")
    start, _ = convert_column(values, lambda index: f"p0[{index}]")
    return list(map(to_float, start))


def _read_inputs(x: object) -> "Sequence[object]":
    """Return a number or a tuple of numbers per row. Ints stay exact."""
    items = read_all(x, "x")
    if not items:
        raise ValueError("x has no rows")
    if not is_sequence(items[0]):
        return check_vector(items, "x")[0]
    rows = [read_all(item, f"x at row {i}") for i, item in enumerate(items)]
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"row {index} of x has {len(row)} values, but row 0 has {len(rows[0])}"
            )
    if not rows[0]:
        raise ValueError("the rows of x have no values")
    columns = [
        check_vector(column, f"column {j} of x")[0]
        for j, column in enumerate(zip(*rows))
    ]
    return list(zip(*columns))


def _read_aligned(values: object, name: str, row_count: int) -> "list[Unchecked]":
    items = read_all(values, name)
    if len(items) != row_count:
        raise ValueError(f"x has {row_count} rows, but {name} has {len(items)} values")
    return items


def _make_result(model: "Linearization", largest_weight: float) -> CurveFit:
    parameters = list(model.point.parameters)
    residual_norm = model.point.residual_norm
    weighted_norm = residual_norm * sqrt(largest_weight)
    rss = weighted_norm * weighted_norm
    if not isfinite(rss):
        raise ValueError("rss overflows the float range; rescale y or sample_weight")
    degrees_of_freedom = len(model.point.residuals) - len(parameters)
    if degrees_of_freedom:
        root = model.compute_inverse_factor(residual_norm / sqrt(degrees_of_freedom))
        result = CurveFit((parameters, root @ root.transpose()))
        result.stderr = list(map(norm, root))
    else:
        result = CurveFit((parameters, None))
        result.stderr = [float("inf")] * len(parameters)
    result.rss = rss
    return result
