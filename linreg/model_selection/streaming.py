"""Cross-validation for rows that arrive in batches, as from a file."""

from purematrix import ConvergenceError

from ..base import clone_estimator, is_classifier
from ..models.least_squares import LeastSquaresModel
from .fold_moments import accumulate_folds, fit_fold_models, split_batches
from .scoring import evaluate_batches, evaluate_moments
from .splitting import assign_folds, check_fold_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._typing import Estimator
    from ..data.batches import Batch
    from ..data.schema import Schema


def fit_with_cross_validation(
    model: "Estimator",
    batches: "Iterable[Batch]",
    schema: "Schema",
    row_count: int,
    cv: int,
    random_state: "int | None",
) -> list[dict[str, float]]:
    """Fit `model` to all rows, and return the `evaluate_batches` scores of `cv` folds.

    `batches` is read once, and has `row_count` rows including those of weight 0. The
    folds are those of `cross_val_score`. Only a least-squares model avoids holding the
    rows in memory.
    """
    fold_count = check_fold_count(cv, row_count)
    if not isinstance(model, LeastSquaresModel):
        return _validate_on_rows(model, list(batches), schema, fold_count, random_state)

    folds = assign_folds(row_count, fold_count, random_state)
    accumulators = accumulate_folds(model, batches, folds, fold_count)
    fold_models = fit_fold_models(model, accumulators, schema)
    scores = list(map(evaluate_moments, fold_models, accumulators))
    total = model._create_accumulator()
    for accumulator in accumulators:
        total = total.merge(accumulator)
    model._fit_accumulator(total, schema)
    return scores


def _validate_on_rows(
    model: "Estimator",
    batches: "list[Batch]",
    schema: "Schema",
    fold_count: int,
    random_state: "int | None",
) -> list[dict[str, float]]:
    targets = [target for batch in batches for target in batch.get_targets()]
    labels = targets if is_classifier(model) else None
    folds = assign_folds(len(targets), fold_count, random_state, labels)
    parts = list(split_batches(batches, folds))
    scores = []
    for test_fold in range(fold_count):
        training_parts = [batch for fold, batch in parts if fold != test_fold]
        test_parts = [batch for fold, batch in parts if fold == test_fold]
        try:
            fold_model = clone_estimator(model).fit_batches(training_parts, schema)
        except ValueError as error:
            # If the fit to all rows fails too, its error is the one to report.
            clone_estimator(model).fit_batches(batches, schema)
            raise _make_fold_error(error, test_fold) from None
        scores.append(evaluate_batches(fold_model, test_parts))
    model.fit_batches(batches, schema)
    return scores


def _make_fold_error(error: ValueError, test_fold: int) -> ValueError:
    """Return `error`, attributed to the exclusion of the rows of `test_fold`."""
    prefix = f"cross-validation failed: without the rows of fold {test_fold + 1}, "
    if isinstance(error, ConvergenceError):
        return ConvergenceError(prefix + error.reason, error.parameter)
    return ValueError(prefix + str(error))
