"""The layout of the page. It draws a sample of the rows, which bounds its size."""

from __future__ import annotations

from .classification import create_roc_charts, render_confusion_matrix
from .coefficient_chart import MAX_COEFFICIENTS, create_coefficient_chart
from .diagnostic_charts import create_diagnostic_charts
from .feature_charts import create_feature_charts
from .markup import escape_text, render_elements, render_table
from .sample import TrainingSample
from .svg import render_chart
from .ticks import MAX_MAGNITUDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from .. import Summary
    from ..data import Schema
    from ..tabular import NumberedBatch
    from ._typing import Model
    from .chart import Chart

MAX_FEATURE_CHARTS = 60
MAX_POINTS_PER_CHART = 600
MAX_TOTAL_POINTS = 10_000

CSS = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff }
body { margin: 0 auto; max-width: 1100px; padding: 16px }
h1 { font-size: 22px }
h2 { font-size: 17px; margin: 22px 0 4px; break-after: avoid }
h1, li, p { overflow-wrap: anywhere }
p { margin: 4px 0; color: #4a5565 }
.tables { display: flex; flex-wrap: wrap; gap: 8px 48px; align-items: start }
.scroll { overflow-x: auto; max-width: 100% }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
td, th { padding: 3px 9px; border-bottom: 1px solid #dde2e8 }
td, th { text-align: right; white-space: nowrap }
th:first-child { text-align: left; white-space: normal }
th:first-child { max-width: 24em; overflow-wrap: break-word }
tbody th { font-weight: 400 }
.charts { display: grid; gap: 10px }
.charts { grid-template-columns: repeat(auto-fill, minmax(290px, 1fr)) }
figure { margin: 0; max-width: 480px; break-inside: avoid }
figcaption { text-align: center; font-size: 13px; overflow-wrap: anywhere }
svg { width: 100% }
svg text { font-size: 11px; text-anchor: middle; fill: #4a5565 }
svg .y { text-anchor: end }
svg .axis { font-size: 12px; fill: #1c2430 }
svg .annotation { font-size: 9px; fill: #b3320b }
svg .annotation { stroke: #fff; stroke-width: 4; paint-order: stroke }
path, circle { fill: none; stroke-linecap: round }
circle { stroke: #b3320b }
.leader { stroke: #b3320b; stroke-width: .5 }
.grid { stroke: #e3e7ec }
.guide { stroke: #4a5565; stroke-dasharray: 3 4 }
.fit { stroke: #c2410c; stroke-width: 2 }
.points { stroke: #1d5fa8; stroke-width: 6; opacity: .8 }
.dense { stroke-width: 3.5; opacity: .55 }
@media (max-width: 500px) {
  table { font-size: 13px }
  td, th { padding: 3px 6px }
}
@media print {
  body { font-size: 11px }
  .charts { grid-template-columns: repeat(3, 1fr) }
  .scroll { overflow: visible }
}
"""


def _check_magnitudes(batches: Iterable[NumberedBatch]) -> Iterator[NumberedBatch]:
    for numbered_batch in batches:
        for column in numbered_batch.batch.columns:
            if (
                not isinstance(column[0], str)
                and max(max(column), -min(column)) > MAX_MAGNITUDE
            ):
                raise ValueError(f"a report cannot draw values above {MAX_MAGNITUDE:g}")
        yield numbered_batch


def render_report(
    model: Model, summary: Summary, batches: Iterable[NumberedBatch], title: str
) -> str:
    """Return an HTML page with no scripts and no external resources.

    model: a fitted regressor or classifier.
    summary: the model's summary, whose tables and notes the page shows.
    batches: the rows that the model was fitted to, without those of weight 0.
    title: the title of the page.
    """
    schema = model.schema_
    chart_count = min(len(schema.get_input_columns()), MAX_FEATURE_CHARTS)
    sample_size = min(MAX_POINTS_PER_CHART, MAX_TOTAL_POINTS // chart_count)
    sample = TrainingSample(model, summary, _check_magnitudes(batches), sample_size)
    lines = [
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width,initial-scale=1">',
        f"<title>{escape_text(title)}</title><style>{CSS}</style></head>",
        f"<body><h1>{escape_text(title)}</h1>",
        *_render_summary(summary),
        *_render_partial_residuals(schema, summary, sample),
        *_render_classification(sample),
        *_render_section(
            "Diagnostics",
            _describe_outliers(sample),
            create_diagnostic_charts(model, sample),
        ),
    ]
    if not hasattr(model, "degree"):  # One power cannot vary without the others.
        lines += _render_coefficient_intervals(summary, sample)
    return "\n".join([*lines, "</body></html>\n"])


def _render_summary(summary: Summary) -> Iterator[str]:
    header, *rows = summary.format_coefficients()
    yield '<div class="tables">'
    yield render_table(rows, header)
    yield render_table(summary.format_statistics())
    for table in (summary.format_ratios(), summary.format_term_tests()):
        if table:
            yield render_table(table[1:], table[0])
    yield f"</div><ul>{render_elements('li', summary.notes)}</ul>"


def _render_partial_residuals(
    schema: Schema, summary: Summary, sample: TrainingSample
) -> Iterator[str]:
    if len(sample.response.classes) > 2:  # There is no single linear predictor.
        return
    caption = (
        "The line is the fit, with each other column at its median or its most "
        "frequent level. A point is the line plus one row's "
        f"{sample.response.partial_residual_label}."
    )
    if len(sample.observations) < summary.rows:
        caption += (
            f" The points are a random sample of {len(sample.observations):,}"
            f" of the {summary.rows:,} rows."
        )
    if len(schema.get_input_columns()) > MAX_FEATURE_CHARTS:
        caption += f" Only the first {MAX_FEATURE_CHARTS} columns are drawn."
    charts = create_feature_charts(schema, sample, MAX_FEATURE_CHARTS)
    yield from _render_section("Partial residuals", caption, charts)


def _render_classification(sample: TrainingSample) -> Iterator[str]:
    if not sample.response.classes:
        return
    caption = "These use all training rows, and any weights."
    if len(sample.response.classes) > 2:
        caption += " Each curve is of one class against the rest."
    yield from _render_section("Classification", caption, create_roc_charts(sample))
    yield "<h2>Confusion matrix</h2>"
    yield "<p>A row for each actual class, and a column for each predicted class.</p>"
    yield render_confusion_matrix(sample)


def _render_coefficient_intervals(
    summary: Summary, sample: TrainingSample
) -> Iterator[str]:
    chart = create_coefficient_chart(summary, sample)
    if chart is None:
        return
    caption = (
        "Each coefficient and its 95% interval, times the standard deviation of its "
        "feature in the drawn rows. An indicator is not scaled."
    )
    if len(chart.row_labels) == MAX_COEFFICIENTS:
        caption += f" At most {MAX_COEFFICIENTS} coefficients are drawn."
    yield from _render_section("Coefficient intervals", caption, [chart])


def _render_section(
    heading: str, caption: str, charts: Iterable[Chart]
) -> Iterator[str]:
    yield f"<h2>{escape_text(heading)}</h2><p>{escape_text(caption)}</p>"
    yield '<div class="charts">'
    yield from map(render_chart, charts)
    yield "</div>"


def _describe_outliers(sample: TrainingSample) -> str:
    listing = sample.outliers.format_listing()
    if sample.outliers.rows and len(sample.response.classes) <= 2:
        return f"{listing} These rows are circled."
    return listing
