"""What a least-squares model does differently when it has several targets.

Its accumulator then has the moments of [1, X, Y], in which all targets but the last
count as features. Streams, merges and folds need no change for that.
"""

from ..base import clone_estimator
from ..data.batches import Batch
from ..data.reader import BatchReader
from ..moments.accumulator import MomentAccumulator
from ..solvers.multi_target import MultiTargetResult, select_target, solve_shared_system
from ..validation.parameters import check_integer
from ..validation.targets import check_target_columns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    from .._typing import Json, TableLike
    from ..data.schema import Schema
    from ..moments.moments import Moments
    from ..predictors import FitResult
    from .least_squares import LeastSquaresModel

    Model = TypeVar("Model", bound=LeastSquaresModel)

MAX_TARGETS = 2000  # like a feature, each target adds a row and a column of moments


def check_target_count(model: "LeastSquaresModel", target_count: int) -> None:
    """Raise ValueError unless `model` accepts `target_count`, which is at least 2."""
    if not model._accepts_multiple_targets:
        raise ValueError(
            f"y needs one value per row, but row 0 has {target_count}: "
            f"{type(model).__name__} fits one target. Fit a model per target, or use "
            "LinearRegression or Ridge"
        )
    if target_count > MAX_TARGETS:
        raise ValueError(
            f"y has {target_count} columns, but the limit is {MAX_TARGETS} targets"
        )


def split_targets(
    model: "LeastSquaresModel", batch: Batch, target_count: int, first_row: int
) -> Batch:
    """Replace the last column of `batch`, of unchecked rows, by one per target."""
    check_target_count(model, target_count)
    columns, rounding = check_target_columns(
        batch.get_targets(), "y", target_count, first_row
    )
    return Batch(
        batch.columns[:-1] + columns, batch.rounding[:-1] + rounding, batch.weights
    )


def solve_targets(
    model: "LeastSquaresModel", accumulator: MomentAccumulator, schema: "Schema"
) -> MultiTargetResult:
    """Return the result of `model` for each target in `accumulator`, and warn once."""
    feature_count = schema.feature_count
    target_count = accumulator.count_targets(feature_count)
    check_target_count(model, target_count)
    moments = accumulator.sum_folds()
    alpha = model._get_shared_alpha()
    if alpha is None:
        results = [
            model._solve(_select_folds(accumulator, feature_count, index))
            for index in range(target_count)
        ]
    else:
        fit_intercept = model._check_fit_intercept()
        results = solve_shared_system(
            moments, feature_count, fit_intercept=fit_intercept, alpha=alpha
        )
    result = MultiTargetResult(results)
    model._warn_if_ambiguous(select_target(moments, feature_count, 0), schema, result)
    return result


def list_target_results(model: "LeastSquaresModel") -> "tuple[FitResult, ...]":
    """Return the result for each target of a fitted `model`."""
    result = model._get_result()
    if isinstance(result, MultiTargetResult):
        return result.results
    return (result,)


def list_target_fits(model: "LeastSquaresModel") -> "list[tuple[FitResult, Moments]]":
    """Return the result and the moments of each target of a fitted `model`."""
    moments = model._accumulator.sum_folds()
    return [
        (result, select_target(moments, model.n_features_in_, index))
        for index, result in enumerate(list_target_results(model))
    ]


def extract_target_model(model: "Model", index: int) -> "Model":
    """Return a copy of `model` that has only the target at `index`."""
    results = list_target_results(model)
    index = check_integer("index", index, minimum=0, maximum=len(results) - 1)
    schema = model._get_schema()
    accumulator = _select_folds(model._accumulator, schema.feature_count, index)
    target_model: Model = clone_estimator(model)
    target_model._set_accumulator(accumulator, schema)
    target_model._result = results[index]
    return target_model


def predict_targets(model: "LeastSquaresModel", X: "TableLike") -> list[list[float]]:
    """Return the prediction of each target, for each row of X."""
    model._check_accuracy(model._get_result())
    results = list_target_results(model)
    target_model = clone_estimator(model)  # predicting needs no moments
    target_model._schema = model._schema
    if type(X) is not list:  # convert the rows once
        X = BatchReader(X, model._schema).materialize_rows()
    columns = []
    for result in results:
        target_model._result = target_model._accurate_result = result
        columns.append(target_model._evaluate_predictor(X))
    return list(map(list, zip(*columns)))


def read_target_results(
    model: "LeastSquaresModel", state: "Json", schema: "Schema"
) -> MultiTargetResult:
    """Return the results in the `lines` field of a saved model."""
    from ..validation.fields import match_list, match_type, read_field

    lines = read_field(state, "lines", match_list(match_type(dict)))
    if not (model._accepts_multiple_targets and 2 <= len(lines) <= MAX_TARGETS):
        raise ValueError("'lines' is not valid")
    return MultiTargetResult([model._read_result(line, schema) for line in lines])


def _select_folds(
    accumulator: MomentAccumulator, feature_count: int, index: int
) -> MomentAccumulator:
    """Return the accumulator of the target at `index` alone."""
    if accumulator.count_targets(feature_count) == 1:
        return accumulator
    return accumulator.map_folds(lambda fold: select_target(fold, feature_count, index))
