"""The summary of a fitted model, and its influential or outlying rows."""

from __future__ import annotations

from .training import strip_line_numbers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .. import Summary
    from ..report import OutlierList
    from .comparison import Comparison
    from .options import FitOptions
    from .training import TrainingResult

# The leverages take longer than the fit. Up to this many rows times coefficients, they
# take less than the interpreter's start-up, and are computed without --influence.
MAX_DEFAULT_INFLUENCE_SIZE = 20_000


class Inference:
    """A `summary`. `outliers` and `comparison` are None unless they were computed."""

    def __init__(self, summary: Summary) -> None:
        self.summary = summary
        self.outliers: OutlierList | None = None
        self.comparison: Comparison | None = None


def compute_inference(result: TrainingResult, options: FitOptions) -> Inference:
    """Return the summary and the outliers of `result.model`.

    Raises ValueError if --cov-type or --influence does not apply to the model.
    """
    inference = Inference(_create_summary(result, options.cov_type))
    summary = inference.summary
    if _requires_outlier_search(result, summary, is_requested=options.influence):
        from ..report import OutlierList, diagnose_batches

        inference.outliers = OutlierList(result.model, summary)
        batches = result.split.read_training_batches()
        for diagnostics in diagnose_batches(result.model, summary, batches):
            inference.outliers.add_batch(diagnostics)
    return inference


def _create_summary(result: TrainingResult, cov_type: str | None) -> Summary:
    if cov_type is None:
        return result.model.summary()
    if not hasattr(result.model, "summarize_batches"):
        raise ValueError(
            f"--cov-type cannot be combined with --solver {result.spec.solver}"
        )
    batches = strip_line_numbers(result.split.read_training_batches())
    summary: Summary = result.model.summarize_batches(batches, cov_type)
    return summary


def _requires_outlier_search(
    result: TrainingResult, summary: Summary, *, is_requested: bool
) -> bool:
    """Return whether to search for outliers. Adds a note if the file is too large."""
    if hasattr(result.model, "scale_"):  # One pass adds little to a robust fit.
        return True
    reason = summary.unavailable_reason
    if not hasattr(result.model, "influence"):
        reason = "it requires a least-squares or a robust model"
    if reason is not None:
        if is_requested:
            raise ValueError(f"--influence does not apply: {reason}")
        return False
    if is_requested or summary.rows * len(summary.names) <= MAX_DEFAULT_INFLUENCE_SIZE:
        return True
    summary.notes.append("To find the influential rows, specify --influence.")
    return False
