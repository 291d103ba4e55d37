"""The inverse Gram matrix inverse(Z'WZ), from which all standard errors follow.

The covariance of the coefficients is s^2 times this inverse, and the leverage of a row
z is z' inverse(Z'WZ) z. The inverse comes from the factorization of the normal
equations, and is never formed.
"""

from purematrix.kernels import dots

from ..moments.moments import CONSTANT
from ..solvers.normal_equations import factor_normal_equations, is_minimum_norm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .._typing import Rows
    from ..moments.moments import Moments
    from ..predictors import FitResult
    from ..solvers.normal_equations import FactoredSystem


def factor_without_penalty(moments: "Moments", result: "FitResult") -> "FactoredSystem":
    """Factor the unpenalized normal equations behind `result`."""
    dropped = None  # a penalized or minimum-norm fit keeps its redundant columns
    if not (result.alpha or is_minimum_norm(moments, result)):
        dropped = result.dropped
    return factor_normal_equations(
        moments, fit_intercept=result.has_intercept, dropped=dropped
    )


def spans_constant(moments: "Moments", result: "FitResult") -> bool:
    """Return whether the model has an intercept, or features that add up to one."""
    if result.has_intercept:
        return True
    moments = result.predictor.expand_moments(moments)
    columns = list(range(1, moments.feature_count + 1)) + [CONSTANT]
    noise = [moments.rounding[j] for j in columns]
    factorization = moments.get_gram(columns).factor_gram(noise)
    return len(columns) - 1 in factorization.redundant_columns


def compute_root_columns(system: "FactoredSystem") -> dict[int, list[float]]:
    """Return the columns of the triangular R with R'R = inverse(Z'WZ), by column of Z.

    Redundant columns have none.
    """
    exponents = [system.moments.exponents[j] for j in system.columns]
    root_rows = system.factorization.compute_inverse_root(exponents)
    return {
        system.columns[k]: [row[k] for row in root_rows]
        for k in system.factorization.independent_columns
    }


class LeverageFunction:
    """The leverage as |R z|^2, where R'R = inverse(Z'WZ).

    Rows are centered first, so that little cancels. `system` has the normal equations
    of the centered basis columns, and `root_columns` has their R.
    """

    def __init__(self, moments: "Moments", result: "FitResult") -> None:
        self._predictor = result.predictor
        self._center = result.predictor.center
        if not result.has_intercept:
            self._center = (0.0,) * len(self._center)
        centered = self._predictor.expand_moments(moments).subtract_center(self._center)
        self.system = factor_without_penalty(centered, result)
        self.root_columns = root_columns = compute_root_columns(self.system)
        zeros = [0.0] * len(root_columns)
        columns = [root_columns.get(j, zeros) for j in range(len(self._center) + 1)]
        # A dot product is several times slower if an operand has an int.
        self._root_rows = [list(map(float, row)) for row in zip(*columns)]

    def generate_components(self, rows: "Rows") -> "Iterator[list[float]]":
        """Yield each component of R z, with a value for each row of features."""
        # Floats that are allocated by row are adjacent in memory, which is faster.
        centered_rows = [
            [1.0] + [float(x - center) for x, center in zip(row, self._center)]
            for row in self._predictor.expand_rows(rows)
        ]
        for root_row in self._root_rows:
            yield dots(centered_rows, root_row)

    def evaluate_rows(self, rows: "Rows") -> list[float]:
        """Return the leverage of each row of features, for a weight of 1."""
        leverages = [0.0] * len(rows)
        for components in self.generate_components(rows):
            leverages = [total + x * x for total, x in zip(leverages, components)]
        return leverages
