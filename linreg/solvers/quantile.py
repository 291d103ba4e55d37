"""Quantile regression: scale the rows, find the optimal basis, and fit it exactly.

The simplex method works in floats and selects only rows. The coefficients come from the
normal equations of those rows in their original units, so each is rounded once.
"""

from ..moments.exact import compute_exact_moments
from ..predictors import FitResult, round_to_predictor
from .normal_equations import factor_normal_equations, solve_factored_system
from .order_statistics import compute_typical_magnitude
from .simplex import PinballSimplex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector
    from ..moments.moments import Moments
    from .training_rows import TrainingRows


def solve_quantile(
    rows: "TrainingRows", moments: "Moments", quantile: float, *, fit_intercept: bool
) -> tuple[FitResult, list[float]]:
    """Return the fit with the least pinball loss, and the residual of each row.

    `moments` are those of `rows`. A row that is fitted to within rounding has the
    residual 0. Raises ConvergenceError if features are too nearly collinear for floats.
    """
    system = factor_normal_equations(moments, fit_intercept=fit_intercept)
    dropped = system.dropped
    kept = [j for j in range(rows.feature_count) if j not in dropped]
    exact_rows = []
    step_count = 0
    if kept or fit_intercept:
        groups = _group_equal_rows(rows, kept, fit_intercept=fit_intercept)
        simplex = _create_simplex(
            rows, groups, kept, quantile, fit_intercept=fit_intercept
        )
        basis, exact_groups, step_count = simplex.solve()
        exact_rows = [i for k in exact_groups for i in groups[k]]
        basis_batch = rows.select_rows([groups[k][0] for k in basis])
        system = factor_normal_equations(
            compute_exact_moments(basis_batch),
            fit_intercept=fit_intercept,
            dropped=dropped,
        )
    center = list(map(_find_middle_value, zip(*rows.features)))
    predictor = round_to_predictor(solve_factored_system(system), center)
    residuals = [y - z for y, z in zip(rows.targets, predictor.predict(rows.features))]
    for i in exact_rows:
        residuals[i] = 0.0
    result = FitResult(
        predictor,
        has_intercept=fit_intercept,
        dropped=dropped,
        iteration_count=step_count,
    )
    return result, residuals


def _group_equal_rows(
    rows: "TrainingRows", kept: list[int], *, fit_intercept: bool
) -> list[list[int]]:
    """Return the indices of each distinct row whose loss depends on the coefficients.

    The groups are sorted. So where the optimum is not unique, the choice depends
    neither on the order of the rows nor on whether they are repeated or weighted.
    """
    groups: dict[tuple[float, ...], list[int]] = {}
    for i, features in enumerate(rows.features):
        if fit_intercept or any([features[j] for j in kept]):
            groups.setdefault(features + (rows.targets[i],), []).append(i)
    return [groups[key] for key in sorted(groups)]


def _create_simplex(
    rows: "TrainingRows",
    groups: list[list[int]],
    kept: list[int],
    quantile: float,
    *,
    fit_intercept: bool,
) -> PinballSimplex:
    """Return an equivalent problem with one well-scaled row per group."""
    batch = rows.select_rows([group[0] for group in groups])
    columns = [[1.0] * len(groups)] if fit_intercept else []
    for j in kept:
        offsets, scale = _center_column(batch.columns[j], fit_intercept=fit_intercept)
        columns.append([x / scale for x in offsets])
    offsets, target_scale = _center_column(
        batch.get_targets(), fit_intercept=fit_intercept
    )

    # The loss is homogeneous, so a row can be divided by a factor of its weight.
    max_weight = max(rows.weights)
    scaled_rows = []
    targets = []
    weights = []
    for row, target, group in zip(zip(*columns), offsets, groups):
        size = max(map(abs, row))
        scaled_rows.append(tuple([x / size for x in row]))
        targets.append(target / size)
        weights.append(sum([rows.weights[i] for i in group]) / max_weight * size)
    return PinballSimplex(scaled_rows, targets, weights, quantile, target_scale)


def _find_middle_value(column: "Vector") -> float:
    """Return a median that is in the column, so that ints stay exact."""
    return sorted(column)[len(column) // 2]


def _center_column(column: "Vector", *, fit_intercept: bool) -> "tuple[Vector, float]":
    """Return the column minus a middle value, and a typical nonzero magnitude of that.

    Neither depends on outliers.
    """
    if fit_intercept:
        center = _find_middle_value(column)
        column = [x - center for x in column]
    return column, compute_typical_magnitude(column)
