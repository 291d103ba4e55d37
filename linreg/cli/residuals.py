"""`linreg fit --residuals`: the diagnostics of each training row, as CSV."""

from __future__ import annotations

from math import isnan

from ..report import diagnose_batches
from ..tabular import escape_csv_cell, format_csv_columns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from .. import Summary
    from ..report import BatchDiagnostics
    from .training import TrainingResult

INFLUENCE_FIELDS = ("leverage", "studentized", "studentized_external", "cooks_distance")


def format_residuals(result: TrainingResult, summary: Summary) -> Iterator[str]:
    """Yield the chunks of a CSV file with a row for each training row."""
    batches = result.split.read_training_batches()
    for index, batch in enumerate(diagnose_batches(result.model, summary, batches)):
        columns = _collect_columns(batch)
        if index == 0:
            yield format_csv_columns([[name] for name in columns])
        yield format_csv_columns(columns.values())


def _collect_columns(diagnostics: BatchDiagnostics) -> dict[str, Sequence[object]]:
    numbered_batch = diagnostics.numbered_batch
    targets = numbered_batch.batch.get_targets()
    if isinstance(targets[0], str):
        targets = list(map(escape_csv_cell, targets))
    pairs = zip(diagnostics.actual, diagnostics.predicted)
    columns: dict[str, Sequence[object]] = {
        "line": numbered_batch.line_numbers,
        "actual": targets,
        "fitted": diagnostics.predicted,
        "residual": [actual - predicted for actual, predicted in pairs],
    }
    if diagnostics.influence is not None:
        for field in INFLUENCE_FIELDS:
            columns[field] = _replace_nan(getattr(diagnostics.influence, field))
    return columns


def _replace_nan(values: Iterable[float]) -> list[float | None]:
    """Return `values` with None, which is an empty cell, for each NaN."""
    return [None if isnan(value) else value for value in values]
