"""Scores of a fitted model on held-out rows."""

from math import sqrt

from ..base import is_classifier
from ..data.slices import read_all
from ..errors import ParameterError
from ..metrics.classification import accuracy_score, log_loss
from ..metrics.regression import (
    compute_r2,
    compute_rmse,
    mean_absolute_error,
    mean_squared_error,
    r2_score,
)
from ..models.least_squares import LeastSquaresModel
from ..moments.moments import TARGET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from .._typing import ColumnLike, Estimator, Label, TableLike, Vector
    from ..data.batches import Batch
    from ..moments.accumulator import MomentAccumulator

    Scorer = Callable[[Estimator, TableLike, ColumnLike, "ColumnLike | None"], float]


def _score_poisson_deviance(
    model: "Estimator", X: "TableLike", y: "ColumnLike", weights: "ColumnLike | None"
) -> float:
    from ..metrics.deviance import compute_mean_deviance

    return -compute_mean_deviance(y, model.predict(X), weights)


def _score_log_loss(
    model: "Estimator", X: "TableLike", y: "ColumnLike", weights: "ColumnLike | None"
) -> float:
    _check_has_probabilities(model, "neg_log_loss")
    classes = list(model.classes_)
    for label in read_all(y, "y"):
        if label not in classes:
            raise ValueError(
                f"the log loss is undefined for class {label!r}, which is in the test "
                "rows but not in the training rows"
            )
    return -log_loss(y, model.predict_proba(X), weights, classes)


def _score_roc_auc(
    model: "Estimator", X: "TableLike", y: "ColumnLike", weights: "ColumnLike | None"
) -> float:
    from ..metrics.ranking import roc_auc_score

    # Probabilities near 1 round to ties, and log odds do not.
    if hasattr(model, "decision_function"):
        return roc_auc_score(y, model.decision_function(X), weights)
    _check_has_probabilities(model, "roc_auc")
    return roc_auc_score(y, model.predict_proba(X), weights)


def _check_has_probabilities(model: "Estimator", scorer_name: str) -> None:
    if not hasattr(model, "predict_proba"):
        raise ParameterError(
            "scoring",
            f"{scorer_name!r} needs a classifier with predict_proba, "
            f"got a {type(model).__name__}",
        )


# Each takes (model, X, y, weights). Higher is better, as in scikit-learn.
_SCORERS: "dict[str, Scorer]" = {
    "r2": lambda model, X, y, w: r2_score(y, model.predict(X), w),
    "neg_mean_squared_error": lambda model, X, y, w: (
        -mean_squared_error(y, model.predict(X), w)
    ),
    "neg_root_mean_squared_error": lambda model, X, y, w: (
        -compute_rmse(y, model.predict(X), w)
    ),
    "neg_mean_absolute_error": lambda model, X, y, w: (
        -mean_absolute_error(y, model.predict(X), w)
    ),
    "neg_mean_poisson_deviance": _score_poisson_deviance,
    "accuracy": lambda model, X, y, w: accuracy_score(y, model.predict(X), w),
    "neg_log_loss": _score_log_loss,
    "roc_auc": _score_roc_auc,
}


def get_scorer(name: object) -> "Scorer":
    """Return the scorer called `name`. Raises ParameterError for an unknown one."""
    if not isinstance(name, str) or name not in _SCORERS:
        names = ", ".join(sorted(_SCORERS))
        raise ParameterError(
            "scoring", f"must be a function or one of {names}; got {name!r}"
        )
    return _SCORERS[name]


def evaluate_batches(
    model: "Estimator", batches: "Iterable[Batch]"
) -> dict[str, float]:
    """Return the scores of a fitted `model` on `batches`, which are read once.

    The keys are "rows", "r2" and "rmse" for a regressor, and "rows", "accuracy" and
    "log_loss" for a classifier. Rows of weight 0 do not count.
    """
    if isinstance(model, LeastSquaresModel):  # needs no memory for the rows
        return evaluate_moments(model, model._create_accumulator().add_batches(batches))
    rows: list[Vector] = []
    y: list[Label] = []
    weights: list[float] = []
    for batch in batches:
        batch = batch.drop_zero_weights()
        rows += batch.get_feature_rows()
        y += batch.get_targets()
        weights += batch.get_weights()
    if not y:
        raise _make_empty_test_error()
    X: TableLike = rows
    if not model.schema_.has_feature_order:  # a formula's schema requires names
        from ..data.adapters import LabeledRows

        X = LabeledRows(rows, model.schema_.feature_names)
    if is_classifier(model):
        loss = float("inf")  # a class that the training rows lack has probability 0
        if set(y) <= set(model.classes_):
            loss = -_SCORERS["neg_log_loss"](model, X, y, weights)
        return {
            "rows": len(y),
            "accuracy": _SCORERS["accuracy"](model, X, y, weights),
            "log_loss": loss,
        }
    predictions = model.predict(X)
    return {
        "rows": len(y),
        "r2": r2_score(y, predictions, weights),
        "rmse": sqrt(mean_squared_error(y, predictions, weights)),
    }


def evaluate_moments(
    model: LeastSquaresModel, accumulator: "MomentAccumulator"
) -> dict[str, float]:
    """Return the scores of `evaluate_batches` from the moments of the rows."""
    if accumulator.is_empty():
        raise _make_empty_test_error()
    moments = accumulator.sum_folds()
    residuals = model._get_result().predictor.compute_residual_moments(moments)
    rmse = residuals.compute_std(TARGET, centered=False)
    r2 = compute_r2(rmse, moments.compute_std(TARGET), moments.row_count)
    return {"rows": moments.row_count, "r2": r2, "rmse": rmse}


def _make_empty_test_error() -> ValueError:
    return ValueError(
        "every sample_weight in a fold or test set is 0, which leaves no rows"
    )
