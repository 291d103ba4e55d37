"""The output of `linreg fit`: the title, the notes on the scores, and the JSON."""

from __future__ import annotations

import os
from collections import Counter
from math import isfinite, isnan

from purematrix.console import printable

from ..tabular import format_count
from .models import SOLVERS_BY_PARAMETER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from .. import Summary
    from ..report import OutlierList
    from ..tabular import Dataset
    from .inference import Inference
    from .training import TrainingResult

METRIC_LABELS = {
    "r2": "R²",
    "rmse": "RMSE",
    "accuracy": "accuracy",
    "log_loss": "log loss",
}
# The fields of Summary that the JSON has if they apply to the model.
COEFFICIENT_FIELDS = ("stderr", "t", "p", "odds_ratios", "rate_ratios")
STATISTIC_FIELDS = (
    "adj_r2",
    "pseudo_r2",
    "rss",
    "df_resid",
    "residual_sd",
    "f",
    "f_p",
    "log_likelihood",
    "deviance",
    "null_deviance",
    "dispersion",
    "aic",
    "bic",
    "alpha",
    "cov_type",
)
TERM_TEST_FIELDS = ("df", "distribution", "statistic", "p")


def format_title(result: TrainingResult, dataset: Dataset) -> str:
    """Return a line that names the model, the target and the file."""
    model_title = result.spec.title
    if len(result.classes) == 2:
        model_title += ", as the target has two labels"
    elif result.classes:
        model_title += f", as the target has {len(result.classes)} labels"
    for parameter, value in _get_model_settings(result).items():
        model_title += f", {parameter} {value}"
    return f"{model_title}: {dataset.target_name} in {os.path.basename(dataset.source)}"


def _get_model_settings(result: TrainingResult) -> dict[str, object]:
    """Return the parameters that define the loss, if the model has a choice."""
    names = [name for name in SOLVERS_BY_PARAMETER if name in result.spec.parameters]
    return {name: getattr(result.model, name) for name in names}


def format_text(inference: Inference) -> str:
    """Return the summary and any outliers, with control characters escaped."""
    summary = inference.summary
    summary.notes = list(map(printable, summary.notes))
    if inference.outliers is None:
        return str(summary)
    return f"{summary}\n\n{inference.outliers.format_listing()}"


def describe_scores(result: TrainingResult) -> list[str]:
    """Return a note for each score that was computed."""
    notes = []
    if result.training_accuracy is not None:
        notes.append(f"Training set: accuracy {result.training_accuracy:.6g}.")
    if result.test_scores is not None:
        rows = format_count(int(result.test_scores["rows"]), "row")
        notes.append(f"Test set of {rows}: {_format_scores(result.test_scores)}.")
    if result.cv_scores is not None:
        fold_scores = result.cv_scores.fold_scores
        mean = _format_scores({result.cv_scores.metric: result.cv_scores.mean})
        notes.append(
            f"Cross-validation in {len(fold_scores)} folds: mean {mean}, "
            f"from {min(fold_scores):.4g} to {max(fold_scores):.4g}."
        )
    return notes


def _format_scores(scores: Mapping[str, float]) -> str:
    return ", ".join(
        f"{label} {scores[metric]:.6g}"
        for metric, label in METRIC_LABELS.items()
        if metric in scores and not isnan(scores[metric])
    )


def format_json(result: TrainingResult, dataset: Dataset, inference: Inference) -> str:
    """Return the document that --json prints.

    Raises ValueError if two coefficients would have the same key.
    """
    import json

    summary = inference.summary
    # A multinomial summary lists the intercept of each class among its coefficients.
    is_multinomial = len(result.classes) > 2
    start = 1 if dataset.has_intercept and not is_multinomial else 0
    feature_names = summary.names[start:]
    _check_unique_keys(feature_names)
    document: dict[str, object] = {
        "coefficients": dict(zip(feature_names, summary.coef[start:])),
        "intercept": None if is_multinomial else result.model.intercept_,
        "r2": summary.r2,
        "rows_used": summary.rows,
        "model": result.spec.class_name,
        "target": dataset.target_name,
        **_get_model_settings(result),
    }
    if result.classes:
        document["classes"] = result.classes
    for field, values in _collect_coefficient_fields(summary).items():
        document[field] = dict(zip(feature_names, values[start:]))
        document[f"intercept_{field}"] = values[0] if start else None
    if not is_multinomial:
        document["vif"] = dict(zip(feature_names, summary.vif))
    for field in STATISTIC_FIELDS:
        if getattr(summary, field, None) is not None:
            document[field] = getattr(summary, field)
    document["term_tests"] = {
        test.name: {field: getattr(test, field) for field in TERM_TEST_FIELDS}
        for test in summary.term_tests
    }
    if inference.comparison is not None:
        document["anova"] = inference.comparison.collect_fields()
    if inference.outliers is not None:
        document.update(_collect_outliers(inference.outliers))
    document.update(_collect_scores(result))
    document["dropped"] = summary.dropped
    document["rows_left_out"] = dataset.incomplete_row_count
    document["columns_left_out"] = dataset.excluded_columns
    document["notes"] = summary.notes
    return json.dumps(_replace_nonfinite(document), indent=2)


def _check_unique_keys(names: Sequence[str]) -> None:
    """In a multinomial model, a feature named "intercept" has an intercept's key."""
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(
                f"--json: two coefficients would be named {name!r}; "
                "rename or exclude a column"
            )


def _collect_coefficient_fields(summary: Summary) -> dict[str, Sequence[object]]:
    """Return the fields that have a value for each coefficient."""
    fields = {field: getattr(summary, field) for field in COEFFICIENT_FIELDS}
    if summary.stderr:
        fields["conf_int"] = summary.conf_int()
        if summary.odds_ratios or summary.rate_ratios:
            fields["ratio_conf_int"] = summary.ratio_conf_int()
    return {field: values for field, values in fields.items() if values}


def _collect_outliers(outliers: OutlierList) -> dict[str, object]:
    key = "outliers"
    fields = ["line", "residual"]
    if outliers.uses_cooks_distance:
        key = "influential_rows"
        fields += ["leverage", "studentized", "cooks_distance"]
    rows = [{field: getattr(row, field) for field in fields} for row in outliers.rows]
    return {key: rows}


def _collect_scores(result: TrainingResult) -> dict[str, object]:
    scores: dict[str, object] = {}
    if result.training_accuracy is not None:
        scores["accuracy"] = result.training_accuracy
    if result.cv_scores is not None:
        scores["cv"] = {
            "folds": len(result.cv_scores.fold_scores),
            result.cv_scores.metric: result.cv_scores.mean,
            "scores": result.cv_scores.fold_scores,
        }
    if result.test_scores is not None:
        scores["test"] = result.test_scores
    return scores


def _replace_nonfinite(value: object) -> object:
    """Return `value` with None for each NaN and infinity, which JSON cannot express."""
    if isinstance(value, dict):
        return {key: _replace_nonfinite(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(_replace_nonfinite, value))
    if isinstance(value, float) and not isfinite(value):
        return None
    return value
