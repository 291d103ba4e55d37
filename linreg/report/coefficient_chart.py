"""The chart of the coefficients and their confidence intervals."""

from __future__ import annotations

from math import dist, isfinite, sqrt

from .chart import Chart

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .. import Summary
    from .sample import TrainingSample

MAX_COEFFICIENTS = 60


def create_coefficient_chart(summary: Summary, sample: TrainingSample) -> Chart | None:
    """Return the first MAX_COEFFICIENTS intervals, in the units of the response.

    The result is None if the summary has no interval for a feature.
    """
    if summary.stderr is None:
        return None
    columns = zip(*[row.features for row in sample.observations])
    scales = list(map(_compute_scale, columns))
    # Each class but the first has its own coefficients.
    predictor_count = max(len(sample.response.classes) - 1, 1)
    if len(summary.names) > predictor_count * len(scales):
        scales.insert(0, 0)  # An intercept is not drawn.

    names: list[str] = []
    points = []
    intervals = []
    for name, value, (low, high), scale in zip(
        summary.names, summary.coef, summary.conf_int(), scales * predictor_count
    ):
        if scale and isfinite((high - low) * scale) and len(names) < MAX_COEFFICIENTS:
            y = len(names)
            names.append(name)
            points.append((value * scale, y))
            intervals.append(((low * scale, y), (high * scale, y)))
    if not names:
        return None
    return Chart(
        "scaled coefficient",
        "",
        points=points,
        intervals=intervals,
        guide=[(0, -0.5), (0, len(names) - 0.5)],
        row_labels=names,
    )


def _compute_scale(values: Sequence[float]) -> float:
    """Return 1 for an indicator, and otherwise the standard deviation."""
    if set(values) <= {0, 1}:
        return 1
    mean = sum(values) / len(values)
    return dist(values, [mean] * len(values)) / sqrt(len(values))
