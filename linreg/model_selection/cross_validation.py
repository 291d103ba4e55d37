"""K-fold cross-validation of any estimator."""

from ..base import clone_estimator, is_classifier
from ..data.reader import BUILTIN_NUMBER_TYPES, BatchReader
from ..data.slices import read_all
from ..errors import ParameterError
from ..models.least_squares import LeastSquaresModel
from ..models.linear_model import LinearModel
from ..preprocessing.scaling import StandardScaler
from ..validation.labels import check_labels
from ..validation.targets import check_target_columns, count_row_targets
from ..validation.values import check_vector, check_weights
from .fold_moments import accumulate_folds, fit_fold_models
from .scoring import evaluate_moments, get_scorer
from .splitting import assign_folds, check_fold_count, make_indexable, select_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from .._typing import ColumnLike, Estimator, TableLike, Unchecked
    from .scoring import Scorer

    ScoringFunction = Callable[[Estimator, Unchecked, Unchecked], float]


def cross_val_score(
    model: "Estimator",
    X: "TableLike",
    y: "ColumnLike",
    cv: int = 5,
    scoring: "str | ScoringFunction | None" = None,
    sample_weight: "ColumnLike | None" = None,
    random_state: "int | None" = None,
) -> list[float]:
    """Return the score on each of `cv` folds, of `model` refitted to the others.

    Folds are runs of consecutive rows, or random with a `random_state`; a classifier's
    are stratified. `scoring` is the name of a scorer or a function of (model, X, y),
    and higher is better. The default is R², or accuracy for a classifier. `model` is
    not changed. Raises ValueError for invalid input, and for R² on a fold of one row.

    >>> from linreg import LinearRegression
    >>> x = [1, 2, 3, 4, 5, 6]
    >>> cross_val_score(LinearRegression(), x, [3, 5, 7, 9, 11, 13], cv=3)
    [1.0, 1.0, 1.0]
    """
    if scoring is None:
        scoring = "accuracy" if is_classifier(model) else "r2"
    scorer = (
        _wrap_scoring_function(scoring) if callable(scoring) else get_scorer(scoring)
    )
    rows = _make_table(X)
    schema = getattr(model, "_schema", None)
    if schema and schema.columns is not None:  # all folds share one encoding
        rows = BatchReader(rows, schema).materialize_rows()
    if len(getattr(model, "steps", ())) > 1 and not callable(scoring):
        model, rows = _apply_leading_encoder(model, rows)
    targets = read_all(y, "y")
    weights = (
        None if sample_weight is None else read_all(sample_weight, "sample_weight")
    )
    row_count = len(rows)
    fold_count = check_fold_count(cv, row_count)
    if scoring == "r2" and row_count < 2 * fold_count:
        raise ParameterError(
            "cv",
            f"{fold_count} leaves a fold with one row, which has no R²; use fewer "
            'folds, or scoring="neg_mean_squared_error"',
        )
    inputs = (rows, targets, weights)

    fold_models: Iterable[Estimator]
    if isinstance(model, LeastSquaresModel):
        folds = assign_folds(row_count, fold_count, random_state)
        reader = BatchReader(rows)
        feature_count = reader.schema.feature_count
        batches = model._read_batches(reader, targets, weights)
        accumulators = accumulate_folds(
            model, batches, folds, fold_count, feature_count
        )
        fold_models = fit_fold_models(model, accumulators, reader.schema)
        has_multiple_targets = count_row_targets(targets[0]) > 1
        if scoring == "r2" and not has_multiple_targets:
            fold_scores = map(evaluate_moments, fold_models, accumulators)
            return [scores["r2"] for scores in fold_scores]
    else:
        _check_inputs(model, rows, targets, weights)
        labels = check_labels(targets, "y") if is_classifier(model) else None
        folds = assign_folds(row_count, fold_count, random_state, labels)
        fold_models = _refit_on_folds(model, inputs, folds, fold_count)

    test_indices: list[list[int]] = [[] for _ in range(fold_count)]
    for index, fold in enumerate(folds):
        test_indices[fold].append(index)
    return [
        scorer(fold_model, *[select_rows(values, indices) for values in inputs])
        for fold_model, indices in zip(fold_models, test_indices)
    ]


def _make_table(X: "TableLike") -> "Unchecked":
    """Return X for `select_rows`. Its values are left to the model, as text can be."""
    rows = make_indexable(X, "X")
    if not isinstance(rows, list):
        return rows
    if set(map(type, rows)) <= BUILTIN_NUMBER_TYPES:  # a flat list is one feature
        return list(zip(rows))
    return rows


def _apply_leading_encoder(
    model: "Estimator", rows: "Unchecked"
) -> "tuple[Estimator, Unchecked]":
    """Return a pipeline without its first step, a OneHotEncoder, and the encoded rows.

    A level can be absent from the training folds. The levels reveal nothing of y.
    """
    from ..pipeline import Pipeline
    from ..pipeline.steps import fit_transformers
    from ..preprocessing.encoding import OneHotEncoder

    if not (isinstance(model, Pipeline) and isinstance(model[0], OneHotEncoder)):
        return model, rows
    encoded_rows = fit_transformers([clone_estimator(model[0])], rows, None, None)
    return Pipeline(model.steps[1:]), encoded_rows


def _wrap_scoring_function(function: "ScoringFunction") -> "Scorer":
    """Return a scorer that calls `function` without the weights."""
    return lambda model, X, y, _weights: function(model, X, y)


def _check_inputs(
    model: "Estimator",
    rows: "Unchecked",
    targets: "list[Unchecked]",
    weights: "list[Unchecked] | None",
) -> None:
    """Validate all rows, so that an error names a row of X and not of a fold."""
    for name, values in (("y", targets), ("sample_weight", weights)):
        if values is not None and len(values) != len(rows):
            raise ValueError(
                f"X has {len(rows)} rows, but {name} has {len(values)} values"
            )
    if weights is not None:
        check_weights(weights)
    target_count = count_row_targets(targets[0])
    if target_count > 1 and not is_classifier(model):
        check_target_columns(targets, "y", target_count)
    elif not is_classifier(model):
        check_vector(targets, "y")
    first_step = model.steps[0][1] if hasattr(model, "steps") else model
    if isinstance(first_step, (LinearModel, StandardScaler)):  # which take only numbers
        for _ in BatchReader(rows).read_feature_batches():
            pass


def _refit_on_folds(
    model: "Estimator",
    inputs: "Sequence[object]",
    folds: "Sequence[int]",
    fold_count: int,
) -> "Iterator[Estimator]":
    for test_fold in range(fold_count):
        indices = [i for i, fold in enumerate(folds) if fold != test_fold]
        X, y, weights = [select_rows(values, indices) for values in inputs]
        options = {} if weights is None else {"sample_weight": weights}
        fold_model = clone_estimator(model)
        fold_model.fit(X, y, **options)
        yield fold_model
