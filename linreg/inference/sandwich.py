"""Heteroscedasticity-consistent covariances, for linear and generalized linear models.

With working weights W, and the score u of each row z (w times the residual, in least
squares), the covariance of the coefficients is

    inverse(Z'WZ) (sum of c u^2 z z') inverse(Z'WZ).

For n rows and the leverage h, the factor c is 1 in HC0 (White, 1980); n / (n - rank) in
HC1, 1 / (1 - h) in HC2, and 1 / (1 - h)^2 in HC3 (MacKinnon and White, 1985).

In floats that product loses the square of the condition number. So the sum M is taken
over the orthonormal rows q = R z, where R'R = inverse(Z'WZ), and the covariance is
R'MR. R is triangular, so q is the same for centered columns and shifted powers as for
the raw ones: q is computed from the former, and the errors from the R of the latter.
The cost is 1.5 p^2 multiplications per row, in memory that does not grow with the rows.
"""

from math import sqrt

from purematrix import Matrix, NotPositiveDefiniteError
from purematrix.kernels import dot, dots, gram, norm
from purematrix.runtime import EPS

from ..errors import ParameterError
from .covariance import LeverageFunction, compute_root_columns
from .ieee import NAN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Rows, Vector
    from ..moments.moments import Moments
    from ..predictors import FitResult
    from ..solvers.normal_equations import FactoredSystem

COV_TYPES = ("HC0", "HC1", "HC2", "HC3")
# The power of 1 - h that divides a score.
_LEVERAGE_EXPONENTS = {"HC2": 0.5, "HC3": 1.0}
# A sum of squares of q that is below this fraction of its scale counts as zero. The
# last quarter of a float's digits is the margin for cancellation in R z.
_ZERO_FRACTION = EPS**0.75


def check_cov_type(cov_type: object) -> str:
    """Return `cov_type`. Raises ParameterError unless it is one of COV_TYPES."""
    if not isinstance(cov_type, str) or cov_type not in COV_TYPES:
        raise ParameterError(
            "cov_type", f"must be one of {', '.join(COV_TYPES)}, got {cov_type!r}"
        )
    return cov_type


class SandwichCovariance:
    """The covariance scale^2 R'MR of an unpenalized `result`.

    `moments` has Z'WZ, for the working weights. `scale` is the typical size of
    u / sqrt(w), which keeps M in the float range. Pass each training row to `add_rows`,
    and then the instance to `Summary.set_robust_tests`. Raises ParameterError for an
    invalid `cov_type`. `centered_system` has the normal equations behind q, and
    `centered_root_columns` has their R.
    """

    def __init__(
        self, moments: "Moments", result: "FitResult", cov_type: str, scale: float = 1.0
    ) -> None:
        self.cov_type = check_cov_type(cov_type)
        self.scale = scale
        self._leverage_function = LeverageFunction(moments, result)
        self.centered_system = self._leverage_function.system
        self.centered_root_columns = self._leverage_function.root_columns
        rank = len(self.centered_system.factorization.independent_columns)
        self._score_divisor = scale or 1.0
        if cov_type == "HC1":
            self._score_divisor *= sqrt(1 - rank / moments.row_count)
        self._middle = [[0.0] * rank for _ in range(rank)]  # M
        # sqrt(w) q for each row with leverage 1, whose variance HC2 and HC3 leave 0/0.
        self._undetermined_directions: list[Vector] = []

    def add_rows(self, rows: "Rows", weights: "Vector", scores: "Vector") -> None:
        """Add validated `rows` of features, with their working weights and scores.

        A score is the derivative of the row's log likelihood by its linear predictor,
        including the sample weight: sample_weight * (y - mean) for a canonical link.
        """
        components = list(self._leverage_function.generate_components(rows))
        if not (rows and components):
            return
        factors = [score / self._score_divisor for score in scores]
        exponent = _LEVERAGE_EXPONENTS.get(self.cov_type)
        if exponent:
            for i, q in enumerate(zip(*components)):
                weighted_norm = sqrt(weights[i]) * norm(q)
                complement = 1 - weighted_norm * weighted_norm  # 1 - h
                if complement > _ZERO_FRACTION:
                    factors[i] /= complement**exponent
                else:
                    factors[i] = 0.0
                    self._add_undetermined_direction([sqrt(weights[i]) * x for x in q])
        products = gram(
            [[factor * x for factor, x in zip(factors, q)] for q in components]
        )
        self._middle = [
            [a + b for a, b in zip(total_row, row)]
            for total_row, row in zip(self._middle, products)
        ]

    def compute_errors(self, system: "FactoredSystem") -> dict[int, float]:
        """Return the standard error for each independent column of `system`."""
        errors = {}
        for column, vector in compute_root_columns(system).items():
            length = norm(vector) or 1.0
            direction = [x / length for x in vector]
            if self._is_determined(direction):
                variance = dot(direction, dots(self._middle, direction))
                errors[column] = self.scale * length * sqrt(max(variance, 0.0))
        return errors

    def compute_inverse_norm(self, effects: "Vector", basis: Matrix) -> float:
        """Return sqrt(g' inverse(U'MU) g) for `effects` g and an orthonormal `basis` U.

        Returns NaN if U'MU is singular or undetermined.
        """
        directions = basis.transpose().tolist()
        if not all(map(self._is_determined, directions)):
            return NAN
        images = [dots(self._middle, direction) for direction in directions]
        projected = Matrix([dots(directions, image) for image in images])
        try:
            lower = ((projected + projected.transpose()) / 2).cholesky()
        except NotPositiveDefiniteError:
            return NAN
        largest_variance = max([row[k] for k, row in enumerate(self._middle)])
        smallest_pivot = min([lower[k, k] ** 2 for k in range(len(effects))])
        if smallest_pivot <= _ZERO_FRACTION * largest_variance:
            return NAN
        return norm(lower.solve(effects))

    def format_notes(self) -> list[str]:
        """Return the notes for a summary that uses this covariance."""
        notes = [
            f"The standard errors are heteroscedasticity-robust ({self.cov_type})."
        ]
        if self._undetermined_directions:
            notes.append(
                f"{self.cov_type} is undefined for a coefficient that depends on a row "
                "with leverage 1, such as the only row of a category."
            )
        return notes

    def _add_undetermined_direction(self, direction: "Vector") -> None:
        # The leverages of the training rows add up to the rank, which bounds the count.
        if len(self._undetermined_directions) < len(self._middle):
            self._undetermined_directions.append(direction)

    def _is_determined(self, direction: "Vector") -> bool:
        """Return whether no row with leverage 1 contributes to a unit `direction`."""
        cosines = [dot(direction, other) for other in self._undetermined_directions]
        return all([cosine * cosine <= _ZERO_FRACTION for cosine in cosines])
