"""Steps of IRLS in plain floats, which supply the starting point of the exact steps.

They are several times faster, and guarantee nothing: they have no step halving and
drop no columns. The exact iteration follows, and usually confirms their result in one
step. If they fail, it starts from the beginning.
"""

from math import isfinite, sqrt
from operator import mul

from purematrix import Matrix
from purematrix.kernels import dot, dots, gram, norm

from .pairs import assemble_pairs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._typing import Vector
    from .training_rows import TrainingRows

_MIN_SCALE = 1.1  # nearer to 1, the next Newton step makes the same correction


class FloatLeastSquares:
    """Weighted least squares on the standardized features of `rows`.

    Each method raises ArithmeticError or ValueError if floats are not sufficient.
    """

    def __init__(
        self, rows: "TrainingRows", ridge: float, *, fit_intercept: bool
    ) -> None:
        row_count = len(rows.features)
        self._weights = rows.weights
        self._columns: list[Vector] = [[1.0] * row_count] if fit_intercept else []
        self._ridges = [0.0] if fit_intercept else []
        for column in zip(*rows.features):
            center = sum(column) / row_count if fit_intercept else 0
            offsets = [x - center for x in column]
            scale = norm(offsets) / sqrt(row_count)
            if scale or not ridge:  # with a ridge, the coefficient of a constant is 0
                self._columns.append([x / scale for x in offsets])
                self._ridges.append(ridge / scale / scale)
        self._rows = list(zip(*self._columns))
        self._solution: Vector = ()  # the coefficients of the last scores

    def solve_scores(
        self, working_values: "Iterable[tuple[Vector, Vector]]"
    ) -> list[float]:
        """Return the fitted scores for (targets, factors of the sample weights).

        There is one such tuple, or one per pair of classes. The result is then the
        scores of class 1, followed by those of class 2, and so on.
        """
        equations = [self._compute_equations(*values) for values in working_values]
        rows, right_side = assemble_pairs(equations)
        self._solution = solution = Matrix(rows).solve(right_side)
        width = len(self._columns)
        scores: list[float] = []
        for start in range(0, len(solution), width):
            scores += dots(self._rows, solution[start : start + width])
        if not isfinite(sum(scores)):
            raise ValueError("the scores overflow the float range")
        return scores

    def try_scale_scores(
        self, scores: "Vector", targets: "Vector", factors: "Vector"
    ) -> "list[float] | None":
        """Return the multiple of the last `scores` that fits `targets` best.

        Returns None unless it is much larger. Newton's first steps have nearly the
        right direction but are too short, and this step has only one unknown.
        """
        if not self._solution:
            return None
        weighted_scores = list(map(mul, map(mul, factors, self._weights), scores))
        penalty = dot(self._ridges, [b * b for b in self._solution])
        curvature = dot(weighted_scores, scores) + penalty
        scale = dot(weighted_scores, targets) / curvature if curvature else 1.0
        if not scale > _MIN_SCALE:
            return None
        self._solution = [scale * b for b in self._solution]
        return [scale * score for score in scores]

    def _compute_equations(
        self, targets: "Vector", factors: "Vector"
    ) -> tuple[list[list[float]], list[float]]:
        """Return Z'WZ plus the ridge, and Z'Wy."""
        roots = list(map(sqrt, map(mul, factors, self._weights)))
        columns = self._columns + [targets]
        weighted = [tuple(map(mul, roots, column)) for column in columns]
        rows = gram(weighted)[:-1]
        right_side = [row.pop() for row in rows]
        for j, ridge in enumerate(self._ridges):
            rows[j][j] += ridge
        return rows, right_side
