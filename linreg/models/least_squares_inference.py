"""The summary, intervals and influence of a least-squares model."""

from ..data.reader import BatchReader
from ..inference.least_squares import LeastSquaresInference

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._typing import ColumnLike, TableLike
    from ..data.batches import Batch
    from ..inference.least_squares import Influence
    from ..inference.summary import Summary
    from .least_squares import LeastSquaresModel


def summarize_model(
    model: "LeastSquaresModel",
    X: "TableLike | None",
    y: "ColumnLike | None",
    sample_weight: "ColumnLike | None",
    cov_type: "str | None",
) -> "Summary":
    """Return the result of `model.summary`."""
    is_robust = any([value is not None for value in (X, y, sample_weight, cov_type)])
    summary = _make_summary(model, has_t_tests=not is_robust)
    if is_robust:
        from ..inference.robust_errors import apply_cov_type, read_training_batches

        batches = read_training_batches(X, y, sample_weight, model._get_schema())
        apply_cov_type(summary, _get_inference(model), batches, cov_type)
    return summary


def summarize_batches(
    model: "LeastSquaresModel", batches: "Iterable[Batch]", cov_type: str
) -> "Summary":
    """Return the result of `model.summarize_batches`."""
    from ..inference.robust_errors import apply_cov_type

    summary = _make_summary(model, has_t_tests=False)
    apply_cov_type(summary, _get_inference(model), batches, cov_type)
    return summary


def compute_intervals(
    model: "LeastSquaresModel",
    X: "TableLike",
    level: float,
    sample_weight: "ColumnLike | None",
    *,
    for_mean: bool,
) -> list[tuple[float, float]]:
    """Return the result of `model.predict_interval`."""
    inference = _get_inference(model)
    batches = BatchReader(X, model._schema).read_feature_batches(sample_weight)
    return inference.compute_intervals(batches, level, for_mean=for_mean)


def compute_influence(
    model: "LeastSquaresModel",
    X: "TableLike",
    y: "ColumnLike",
    sample_weight: "ColumnLike | None",
) -> "Influence":
    """Return the result of `model.influence`."""
    inference = _get_inference(model)
    batches = BatchReader(X, model._schema).read_batches(y, sample_weight)
    return inference.compute_influence(batches)


def _make_summary(model: "LeastSquaresModel", *, has_t_tests: bool) -> "Summary":
    inference = _get_inference(model)
    schema = model._get_schema()
    names = model._get_term_names(schema, inference.result)
    groups = schema.get_feature_groups()
    return inference.make_summary(names, groups, has_t_tests=has_t_tests)


def _get_inference(model: "LeastSquaresModel") -> LeastSquaresInference:
    """Return the inference for the current result, which `model` caches."""
    result = model._get_result()
    if model._target_count > 1:
        raise ValueError(
            f"the model has {model._target_count} targets; for inference, select "
            "one with get_target_model(index)"
        )
    inference = model._inference
    if inference is None or inference.result is not result:
        inference = LeastSquaresInference(
            model._accumulator.sum_folds(), result, is_exact=model._is_exact
        )
        model._inference = inference
    return inference
