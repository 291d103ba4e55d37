"""Partial residual charts: the effect of each input column, with the others fixed.

Let f(x) be the linear predictor when one column is x and the others have their
reference values. A chart draws f, and a point f(x) + residual for each row. Without
interactions, this is the component-plus-residual plot, shifted by a constant.
"""

from __future__ import annotations

from math import isfinite
from statistics import median_low, multimode

from ..data import CategoryColumn, DateColumn
from .chart import Chart
from .ticks import MAX_MAGNITUDE, compute_date_ticks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from .._typing import Unchecked
    from ..data import Column, Schema
    from .sample import TrainingSample

LINE_SEGMENT_COUNT = 40
JITTER_WIDTH = 0.6  # Adjacent levels are 1 apart.
# The multiples of the golden ratio, modulo 1, are evenly distributed.
JITTER_STEP = 0.618


class PartialEffects:
    """The function f of each input column of `schema`.

    A column's reference value is its median in `sample`, or its most frequent level.
    """

    def __init__(self, schema: Schema, sample: TrainingSample) -> None:
        self._schema = schema
        self._sample = sample
        self.columns = schema.get_input_columns()
        self.response = sample.response
        self.inputs = list(zip(*[row.inputs for row in sample.observations]))
        self._reference = list(map(_select_reference, self.columns, self.inputs))

    def evaluate_effect(self, index: int, values: Sequence[Unchecked]) -> list[float]:
        """Return f of column `index` at `values`; NaN where a term is undefined."""
        inputs: list[Sequence[Unchecked]] = [
            [value] * len(values) for value in self._reference
        ]
        inputs[index] = values
        try:
            return self.response.predict_link(list(zip(*self._schema.encode(inputs))))
        except ValueError:  # As for log(a - b), with a below the median of b.
            if len(values) == 1:
                return [float("nan")]
            return [self.evaluate_effect(index, [value])[0] for value in values]

    def compute_partial_residuals(self, index: int) -> list[float]:
        """Return f(x) + residual of column `index`, for each row of the sample."""
        distinct_values = list(dict.fromkeys(self.inputs[index]))
        effects = dict(
            zip(distinct_values, self.evaluate_effect(index, distinct_values))
        )
        compute_residual = self.response.compute_partial_residual
        return [
            effects[row.inputs[index]] + compute_residual(row.actual, row.predicted)
            for row in self._sample.observations
        ]


def _select_reference(column: Column, values: Sequence[Unchecked]) -> Unchecked:
    if isinstance(column, CategoryColumn):
        return min(multimode(values))  # A tie does not depend on the order of the rows.
    return median_low(values)


def create_feature_charts(
    schema: Schema, sample: TrainingSample, max_count: int
) -> Iterator[Chart]:
    """Yield a chart for each of the first `max_count` input columns of `schema`."""
    effects = PartialEffects(schema, sample)
    for index, column in enumerate(effects.columns[:max_count]):
        if isinstance(column, CategoryColumn):
            chart = _create_category_chart(effects, index, column)
        else:
            chart = _create_number_chart(effects, index)
        if chart.points:
            yield chart


def _create_number_chart(effects: PartialEffects, index: int) -> Chart:
    column = effects.columns[index]
    values = effects.inputs[index]
    low = min(values)
    high = max(values)
    grid = [
        low + (high - low) * step / LINE_SEGMENT_COUNT
        for step in range(LINE_SEGMENT_COUNT + 1)
    ]
    chart = Chart(
        column.name,
        effects.response.link_label,
        points=_pair_values(values, effects.compute_partial_residuals(index)),
        line=_pair_values(grid, effects.evaluate_effect(index, grid)),
    )
    if isinstance(column, DateColumn):
        chart.x_ticks = compute_date_ticks(low, high)
    return chart


def _create_category_chart(
    effects: PartialEffects, index: int, column: CategoryColumn
) -> Chart:
    level_indices = column.convert_values(effects.inputs[index], 0)
    positions = [
        level_index + (row_index * JITTER_STEP % 1 - 0.5) * JITTER_WIDTH
        for row_index, level_index in enumerate(level_indices)
    ]
    level_effects = effects.evaluate_effect(index, column.levels)
    return Chart(
        effects.response.link_label,
        column.name,
        points=_pair_values(effects.compute_partial_residuals(index), positions),
        markers=_pair_values(level_effects, range(len(column.levels))),
        row_labels=column.levels,
    )


def _pair_values(
    x_values: Sequence[float], y_values: Sequence[float]
) -> list[tuple[float, float]]:
    """Return the points that can be drawn."""
    return [
        (x, y)
        for x, y in zip(x_values, y_values)
        if isfinite(x + y) and max(abs(x), abs(y)) <= MAX_MAGNITUDE
    ]
