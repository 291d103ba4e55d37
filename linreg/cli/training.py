"""Fitting and evaluation of the model that the options select."""

from __future__ import annotations

import warnings
from math import isnan

from ..tabular import Position, TableError
from .models import (
    CLASSIFICATION_SOLVERS,
    create_model,
    find_requested_solver,
    select_model,
)
from .split import DatasetSplit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from ..data import Batch
    from ..tabular import Dataset, NumberedBatch
    from ._typing import Model
    from .models import ModelSpec
    from .options import FitOptions

# A numeric target with exactly these values is a class label by default.
NUMERIC_CLASS_CODES = ([0, 1], [-1, 1], [1, 2])
MAX_CLASS_COUNT = 50  # The limit of LogisticRegression.


class CrossValidationScores:
    """The value of `metric` on each fold, and the `mean` of these `fold_scores`."""

    def __init__(self, metric: str, fold_scores: list[float]) -> None:
        self.metric = metric
        self.fold_scores = fold_scores
        self.mean = sum(fold_scores) / len(fold_scores)


class TrainingResult:
    """A `model`, its `spec`, its `classes` (empty for a regressor) and its scores.

    `split` has the rows of the fit. A score is None unless it was computed.
    `test_scores` is a result of `evaluate_batches`.
    """

    def __init__(
        self,
        spec: ModelSpec,
        model: Model,
        classes: Sequence[float | str],
        split: DatasetSplit,
    ) -> None:
        self.spec = spec
        self.model = model
        self.classes = classes
        self.split = split
        self.training_accuracy: float | None = None
        self.test_scores: dict[str, float] | None = None
        self.cv_scores: CrossValidationScores | None = None


def train_model(dataset: Dataset, options: FitOptions) -> TrainingResult:
    """Fit the model that `options` select to `dataset`, and compute its scores.

    Raises ValueError if the options conflict with each other or with the dataset, and
    ConvergenceError if the solver fails.
    """
    classes = _find_classes(dataset, find_requested_solver(options))
    spec = select_model(options, is_classification=bool(classes))
    if options.degree is not None:
        _check_single_numeric_feature(dataset)
    if spec.requires_counts:
        _check_counts(dataset)
    model = create_model(spec, options, fit_intercept=dataset.has_intercept)
    split = DatasetSplit(dataset, options.test_size, options.seed)
    result = TrainingResult(spec, model, classes, split)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The summary reports the dropped features.
        if options.cv is None:
            model.fit_batches(
                strip_line_numbers(split.read_training_batches()), dataset.schema
            )
        else:
            result.cv_scores = _cross_validate(
                result, dataset, options.cv, options.seed
            )
    if hasattr(model, "classes_"):
        result.classes = list(model.classes_)  # The training rows can lack a class.
        training_scores = _evaluate_model(model, split.read_training_batches())
        result.training_accuracy = training_scores["accuracy"]
    if options.test_size is not None:
        result.test_scores = _evaluate_model(model, split.read_test_batches())
    return result


def _find_classes(dataset: Dataset, solver: str | None) -> Sequence[float | str]:
    """Return the classes if the task is classification, and otherwise none."""
    has_labels = bool(dataset.target_levels)
    if solver is not None and solver not in CLASSIFICATION_SOLVERS:
        if has_labels:
            reason = (
                f"a target of labels requires classification; omit --solver {solver}"
            )
            raise TableError(dataset.target_position, reason)
        return []
    if solver is None and not has_labels:
        classes = dataset.find_classes(2)
        return classes if classes in NUMERIC_CLASS_CODES else []
    classes = dataset.find_classes(MAX_CLASS_COUNT)
    if not classes:
        reason = f"logistic regression requires 2 to {MAX_CLASS_COUNT} target values"
        raise TableError(dataset.target_position, reason)
    return classes


def _check_counts(dataset: Dataset) -> None:
    for numbered_batch in dataset.read_batches():
        counts = numbered_batch.batch.columns[-1]
        for line, count in zip(numbered_batch.line_numbers, counts):
            if count < 0:
                position = Position(dataset.source, line, dataset.target_name)
                raise TableError(position, f"a count must be >= 0, got {count}")


def _check_single_numeric_feature(dataset: Dataset) -> None:
    schema = dataset.schema
    if schema.feature_count != 1 or schema.get_input_columns()[0].kind == "category":
        raise ValueError(
            "--degree requires a single numeric feature; select it with --features"
        )


def strip_line_numbers(batches: Iterable[NumberedBatch]) -> Iterator[Batch]:
    """Yield the Batch of each of `batches`."""
    return (numbered_batch.batch for numbered_batch in batches)


def _evaluate_model(model: Model, batches: Iterable[NumberedBatch]) -> dict[str, float]:
    from ..model_selection import evaluate_batches

    return evaluate_batches(model, strip_line_numbers(batches))


def _cross_validate(
    result: TrainingResult, dataset: Dataset, fold_count: int, seed: int
) -> CrossValidationScores:
    """Fit `result.model` to all rows, and return its cross-validation scores."""
    from ..model_selection import fit_with_cross_validation

    batches: Iterable[Batch] = strip_line_numbers(dataset.read_batches())
    row_count = dataset.row_count
    if result.spec.is_classifier:
        # The folds are stratified by class, to which a row of weight 0 adds nothing.
        batches = list(strip_line_numbers(result.split.read_training_batches()))
        row_count = sum(batch.row_count for batch in batches)
    folds = fit_with_cross_validation(
        result.model,
        batches,
        dataset.schema,
        row_count,
        fold_count,
        seed,
    )
    if result.spec.is_classifier:
        metric = "accuracy"
    elif any(isnan(fold["r2"]) for fold in folds):  # A fold of one row has no R².
        metric = "rmse"
    else:
        metric = "r2"
    return CrossValidationScores(metric, [fold[metric] for fold in folds])
