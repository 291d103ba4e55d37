"""Charts of the quality of a fit: predictions, residuals, leverage and the loss."""

from __future__ import annotations

from math import isfinite
from statistics import NormalDist, quantiles

from .chart import Annotation, Chart

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from ._typing import Model
    from .chart import Point
    from .diagnostics import Observation
    from .sample import TrainingSample

# The loss falls fastest at first, so each initial step is drawn.
INITIAL_STEP_COUNT = 50
LOSS_SEGMENT_COUNT = 150
MAX_MARKED_LOSSES = 5


def create_diagnostic_charts(model: Model, sample: TrainingSample) -> Iterator[Chart]:
    """Yield each chart that is defined for `model`."""
    response = sample.response
    if not response.classes:
        yield _create_prediction_chart(sample)
    if len(response.classes) <= 2:
        yield from _create_residual_chart(
            sample,
            Chart(
                f"predicted {response.label}",
                response.residual_label,
                title="Residuals against predictions",
            ),
            lambda row: (row.predicted, row.deviance_residual),
        )
    if not response.classes:
        yield from _create_quantile_chart(sample)
    yield from _create_residual_chart(
        sample,
        Chart("leverage", "studentized residual", title="Residuals against leverage"),
        lambda row: (row.leverage, row.studentized),
    )
    if hasattr(model, "loss_history_") and hasattr(model, "final_loss_"):
        losses = [loss for loss in model.loss_history_ if isfinite(loss)]
        if losses:
            yield _create_loss_chart([*losses, model.final_loss_])


def _create_prediction_chart(sample: TrainingSample) -> Chart:
    rows = sample.observations + sample.outliers.rows
    points = [(row.actual, row.predicted) for row in rows]
    low = min(min(point) for point in points)
    high = max(max(point) for point in points)
    return Chart(
        f"actual {sample.response.target_name}",
        f"predicted {sample.response.label}",
        points=points,
        line=[(low, low), (high, high)],
        title="Predictions",
    )


def _create_residual_chart(
    sample: TrainingSample, chart: Chart, get_point: Callable[[Observation], Point]
) -> Iterator[Chart]:
    """Fill in `chart` with a point per row, and yield it unless none is defined."""
    outliers = sample.outliers.rows
    chart.points = _select_finite(map(get_point, sample.observations + outliers))
    if not chart.points:
        return
    x_values = [x for x, _ in chart.points]
    chart.line = [(min(x_values), 0), (max(x_values), 0)]
    chart.annotations = [Annotation(get_point(row), str(row.line)) for row in outliers]
    yield chart


def _select_finite(points: Iterable[Point]) -> list[Point]:
    return [point for point in points if all(map(isfinite, point))]


def _create_quantile_chart(sample: TrainingSample) -> Iterator[Chart]:
    """Yield the normal Q-Q plot of the sample, with a line through its quartiles."""
    label = sample.response.residual_label
    residuals = [row.deviance_residual for row in sample.observations]
    if sample.outliers.uses_cooks_distance:
        label = "studentized residual"
        residuals = [row.studentized for row in sample.observations]
    residuals = sorted(filter(isfinite, residuals))
    count = len(residuals)
    if count < 2:
        return
    normal = NormalDist()
    x_values = [normal.inv_cdf((rank + 0.5) / count) for rank in range(count)]
    lower, _, upper = quantiles(residuals, method="inclusive")
    slope = (upper - lower) / (2 * normal.inv_cdf(0.75))
    center = (upper + lower) / 2
    yield Chart(
        "normal quantile",
        label,
        points=list(zip(x_values, residuals)),
        line=[(x, center + slope * x) for x in (x_values[0], x_values[-1])],
        title="Normal Q-Q plot",
    )


def _create_loss_chart(losses: list[float]) -> Chart:
    last_step = len(losses) - 1
    steps = set(range(min(last_step, INITIAL_STEP_COUNT)))
    for index in range(LOSS_SEGMENT_COUNT + 1):
        steps.add(last_step * index // LOSS_SEGMENT_COUNT)
    line = [(step, losses[step]) for step in sorted(steps)]
    chart = Chart(
        "gradient descent step", "mean squared error", line=line, title="Loss"
    )
    if len(losses) <= MAX_MARKED_LOSSES:
        chart.points = line
    return chart
