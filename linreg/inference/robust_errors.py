"""`summary(X, y, cov_type=...)` of a least-squares model: a second pass over the rows.

The pass feeds the sandwich covariance, and recomputes the moments to verify that the
rows are the training rows. Their order does not matter.
"""

from purematrix.kernels import affine, dot, quotient

from ..data.reader import BatchReader
from ..moments.accumulator import MomentAccumulator
from ..moments.comparison import find_different_column
from ..moments.moments import CONSTANT, TARGET
from ..validation.values import check_vector
from .distributions import compute_f_p_value
from .sandwich import SandwichCovariance, check_cov_type
from .wald import compute_wald_statistic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from ..data.batches import Batch
    from ..data.reader import TargetCheck
    from ..data.schema import Schema
    from ..moments.moments import Moments
    from ..predictors import FitResult
    from ..solvers.normal_equations import FactoredSystem
    from .least_squares import LeastSquaresInference
    from .summary import Summary


def read_training_batches(
    X: object,
    y: object,
    sample_weight: object,
    schema: "Schema",
    check_targets: "TargetCheck" = check_vector,
) -> "Iterator[Batch]":
    """Return the batches of the arguments of `summary`.

    Raises ValueError if X or y is None. Reading raises it for an invalid value.
    """
    if X is None or y is None:
        raise ValueError(
            "robust standard errors need the training data: "
            'call summary(X, y, cov_type="HC3")'
        )

    def generate_batches() -> "Iterator[Batch]":
        try:
            reader = BatchReader(X, schema)
            yield from reader.read_batches(y, sample_weight, check_targets)
        except ValueError as error:
            if schema.columns is None:  # the fit rejected missing values
                raise
            raise ValueError(
                f"{error}. Robust standard errors need the records of the fit, which "
                "excluded any with a missing value in a column of the model; exclude "
                "those from X and y too"
            ) from None

    return generate_batches()


def apply_cov_type(
    summary: "Summary",
    inference: "LeastSquaresInference",
    batches: "Iterable[Batch]",
    cov_type: object,
) -> None:
    """Base the tests of `summary` on the sandwich covariance of `batches`.

    Raises ValueError if `cov_type` is invalid, if the model has no standard errors, or
    if the batches are not the training rows.
    """
    checked_type = check_cov_type(cov_type)
    inference.check_available("robust standard errors")
    moments = inference.moments
    result = inference.result
    assert summary.residual_sd is not None
    sandwich = SandwichCovariance(moments, result, checked_type, summary.residual_sd)
    compute_residuals = _make_residual_function(moments, result)
    is_polynomial = result.predictor.kind == "polynomial"
    accumulator = MomentAccumulator(
        degree=moments.feature_count if is_polynomial else None
    )
    for batch in batches:
        inference.check_has_weights(batch)
        batch = batch.drop_zero_weights()
        accumulator = accumulator.add_batches([batch])
        weights = batch.get_weights()
        scores = [w * e for w, e in zip(weights, compute_residuals(batch))]
        sandwich.add_rows(batch.get_feature_rows(), weights, scores)
    _check_training_rows(moments, accumulator, summary.names[-moments.feature_count :])
    summary.set_robust_tests(sandwich)
    _set_overall_test(summary, result, sandwich, has_constant=inference.has_constant)


def _make_residual_function(
    moments: "Moments", result: "FitResult"
) -> "Callable[[Batch], list[float]]":
    """Return y - prediction as a function of a batch.

    It centers y as well as X, because a prediction near a large mean of y is rounded
    more coarsely than the residual.
    """
    predictor = result.predictor
    coefficients = [-b for b in predictor.coefficients] + [1.0]
    center = list(predictor.center) + [predictor.level]
    offset = 0.0
    if result.has_intercept:  # the residuals then have a mean of 0
        basis = predictor.expand_moments(moments)
        center[-1] = moments.compute_center(TARGET)
        means = [basis.compute_mean(j + 1, c) for j, c in enumerate(center)]
        offset = -dot(coefficients, means)

    def compute_residuals(batch: "Batch") -> list[float]:
        basis_rows = predictor.expand_rows(batch.get_feature_rows())
        rows = [tuple(row) + (y,) for row, y in zip(basis_rows, batch.get_targets())]
        return affine(rows, center, coefficients, offset)

    return compute_residuals


def _check_training_rows(
    expected: "Moments", accumulator: MomentAccumulator, feature_names: list[str]
) -> None:
    """Raise ValueError unless `accumulator` has the `expected` moments."""
    row_count = sum([fold.row_count for fold in accumulator.get_nonempty_folds()])
    if row_count != expected.row_count:
        raise ValueError(
            f"robust standard errors need the {expected.row_count} training rows, "
            f"but X has {row_count} rows of positive weight"
        )
    column = find_different_column(expected, accumulator.sum_folds())
    if column is not None:
        labels = [f"column {repr(name)} of X" for name in feature_names]
        label = (["sample_weight"] + labels + ["y"])[column]
        raise ValueError(
            f"robust standard errors need the training data, but {label} differs"
        )


def _set_overall_test(
    summary: "Summary",
    result: "FitResult",
    sandwich: SandwichCovariance,
    *,
    has_constant: bool,
) -> None:
    """Set `f` and `f_p` to the Wald test that the predictions are constant, or zero."""
    system = sandwich.centered_system
    vectors = dict(sandwich.centered_root_columns)
    coefficients = (0.0,) + result.predictor.coefficients  # by column of Z
    estimates = {j: coefficients[j] for j in vectors}
    if result.has_intercept:
        del estimates[CONSTANT]
    elif has_constant:
        # If Z a = 1, the hypothesis is that the coefficients are a multiple of a.
        combination = _express_constant(system)
        pivot = max(
            vectors, key=lambda j: abs(combination[j]) * system.moments.compute_norm(j)
        )
        del estimates[pivot]
        for j in estimates:
            ratio = combination[j] / combination[pivot]
            estimates[j] -= ratio * coefficients[pivot]
            vectors[j] = [a - ratio * b for a, b in zip(vectors[j], vectors[pivot])]
    columns = sorted(estimates)
    if not columns:
        return
    chi2 = compute_wald_statistic(
        [estimates[j] for j in columns],
        [vectors[j] for j in columns],
        sandwich.scale,
        sandwich,
    )
    summary.f = chi2 / len(columns)
    summary.f_p = compute_f_p_value(summary.f, len(columns), summary.df_resid)


def _express_constant(system: "FactoredSystem") -> dict[int, float]:
    """Return the coefficients of the regression of the column of ones, by column."""
    moments = system.moments
    right_side = [moments.sums[j][CONSTANT] for j in system.columns]
    mantissas, exponent = system.factorization.solve_fixed_point(right_side)
    exponent += moments.exponents[CONSTANT]
    return {
        j: quotient(mantissa, 1, exponent - moments.exponents[j])
        for j, mantissa in zip(system.columns, mantissas)
    }
