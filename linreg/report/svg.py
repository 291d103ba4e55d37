"""Rendering of a Chart as inline SVG. The page's style sheet defines the classes."""

from __future__ import annotations

import textwrap
from math import ceil

from .markup import escape_text, render_elements
from .ticks import Tick, compute_number_ticks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from .chart import Annotation, Chart, Point

    Box = tuple[float, float, float]  # The center and the width of a line of text.

# Lengths are in pixels.
WIDTH = 340
PLOT_TOP = 10
PLOT_RIGHT = WIDTH - 22
PLOT_HEIGHT = 198
X_AXIS_HEIGHT = 42
PLOT_PADDING = 6
Y_TITLE_WIDTH = 28
X_LABEL_OVERHANG = 20  # The first label can extend to the left of the plot.
MEAN_CHARACTER_WIDTH = 6.2
LINE_HEIGHT = 12
ROW_PADDING = 6
CIRCLE_RADIUS = 5

MAX_TICK_LABEL_LENGTH = 14
MAX_X_TITLE_LENGTH = 40
MAX_Y_TITLE_LENGTH = 30
ROW_LABEL_WIDTH = 18  # In characters.
MAX_ROW_LABEL_LINES = 4
MAX_LARGE_POINTS = 250
MAX_LABEL_DISTANCE = 6  # In lines, from an annotated point.
LABEL_DIRECTIONS = ((0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, -1))


class Axis:
    """Maps the range of `values` and `ticks` linearly to pixels `start` to `end`."""

    def __init__(
        self, values: Sequence[float], ticks: Sequence[Tick], start: int, end: int
    ) -> None:
        self.ticks = ticks
        self._low = min(*values, ticks[0].value)
        self._high = max(*values, ticks[-1].value)
        self._start = start
        self._end = end

    def to_pixel(self, value: float) -> float:
        """Return the pixel coordinate of `value`, rounded to one decimal."""
        fraction = 0.5
        if self._high > self._low:
            fraction = (value - self._low) / (self._high - self._low)
        return round(self._start + (self._end - self._start) * fraction, 1)


class PlotArea:
    """The axes that contain all the data of `chart`. `left` and `bottom` bound them."""

    def __init__(self, chart: Chart) -> None:
        x_values, y_values = zip(*chart.list_points())
        self.bottom = PLOT_TOP + PLOT_HEIGHT
        if chart.row_labels:
            self._set_row_axis(chart.row_labels)
        else:
            y_ticks = compute_number_ticks(min(y_values), max(y_values))
            self._y_labels = [[tick.label] for tick in y_ticks]
            self._y_axis = Axis(y_values, y_ticks, self.bottom - PLOT_PADDING, PLOT_TOP)
        label_length = max(len(line) for lines in self._y_labels for line in lines)
        self.left = round(Y_TITLE_WIDTH + MEAN_CHARACTER_WIDTH * label_length)

        has_integer_x = all(x % 1 == 0 for x, _ in chart.points or chart.line)
        x_ticks = chart.x_ticks or compute_number_ticks(
            min(x_values), max(x_values), integer_step=has_integer_x
        )
        self._x_axis = Axis(x_values, x_ticks, self.left + PLOT_PADDING, PLOT_RIGHT)

    def _set_row_axis(self, labels: Sequence[str]) -> None:
        """Give each label a row, from the top down. The chart grows to fit them all."""
        self._y_labels = list(map(_wrap_label, labels))
        row_height = ROW_PADDING + LINE_HEIGHT * max(map(len, self._y_labels))
        self.bottom = max(self.bottom, PLOT_TOP + row_height * len(labels))
        ticks = [Tick(index, label) for index, label in enumerate(labels)]
        self._y_axis = Axis([-0.5, len(labels) - 0.5], ticks, PLOT_TOP, self.bottom)

    def _to_pixels(self, point: Point) -> Point:
        x, y = point
        return self._x_axis.to_pixel(x), self._y_axis.to_pixel(y)

    def render_grid(self) -> str:
        """Return the grid lines through the ticks."""
        commands = []
        for tick in self._y_axis.ticks:
            y = self._y_axis.to_pixel(tick.value)
            commands.append(f"M{self.left} {y}H{PLOT_RIGHT}")
        for tick in self._x_axis.ticks:
            x = self._x_axis.to_pixel(tick.value)
            commands.append(f"M{x} {PLOT_TOP}V{self.bottom}")
        return f'<path class="grid" d="{"".join(commands)}"/>'

    def render_tick_labels(self) -> Iterator[str]:
        """Yield the labels of the ticks, without those on x that would overlap."""
        x_ticks = self._x_axis.ticks
        label_width = MEAN_CHARACTER_WIDTH * (_get_max_label_length(x_ticks) + 1)
        available_width = WIDTH - self.left + X_LABEL_OVERHANG
        stride = ceil(len(x_ticks) * label_width / available_width)
        for tick in x_ticks[::stride]:
            x = self._x_axis.to_pixel(tick.value)
            label = escape_text(tick.label, MAX_TICK_LABEL_LENGTH)
            yield f'<text x="{x}" y="{self.bottom + 14}">{label}</text>'
        x = self.left - 4
        for tick, lines in zip(self._y_axis.ticks, self._y_labels):
            y = self._y_axis.to_pixel(tick.value) + 4
            y -= LINE_HEIGHT * (len(lines) - 1) / 2
            for line in lines:
                yield f'<text class="y" x="{x}" y="{y:g}">{escape_text(line)}</text>'
                y += LINE_HEIGHT

    def render_path(
        self, css_class: str, points: Sequence[Point], template: str
    ) -> str:
        """Return a path with the command `template` at each distinct pixel."""
        if not points:
            return ""
        pixels = dict.fromkeys(map(self._to_pixels, points))
        commands = "".join(template.format(x=x, y=y) for x, y in pixels)
        # The first command of a path must be a move.
        return f'<path class="{css_class}" d="M{commands[1:]}"/>'

    def render_annotations(self, annotations: Sequence[Annotation]) -> Iterator[str]:
        """Yield a circle for each annotation, and a label that overlaps no other."""
        centers = [self._to_pixels(annotation.point) for annotation in annotations]
        occupied = [(x, y, 2.0 * CIRCLE_RADIUS) for x, y in centers]
        for annotation, (x, y) in zip(annotations, centers):
            width = MEAN_CHARACTER_WIDTH * len(annotation.label)
            label_x, label_y = self._find_label_center((x, y), width, occupied)
            occupied.append((label_x, label_y, width))
            yield (
                f'<circle cx="{x}" cy="{y}" r="{CIRCLE_RADIUS}"/>'
                f'<path class="leader" d="M{x} {y}L{label_x:g} {label_y:g}"/>'
                f'<text class="annotation" x="{label_x:g}" y="{label_y + 3:g}">'
                f"{escape_text(annotation.label)}</text>"
            )

    def _find_label_center(
        self, center: Point, width: float, occupied: Sequence[Box]
    ) -> Point:
        """Return the nearest free position around `center` for a label of `width`."""
        for distance in range(1, MAX_LABEL_DISTANCE + 1):
            for x_step, y_step in LABEL_DIRECTIONS:
                x = center[0] + x_step * (distance * LINE_HEIGHT + width / 2 - 4)
                y = center[1] + y_step * distance * LINE_HEIGHT
                is_inside = (
                    self.left <= x - width / 2 <= WIDTH - width
                    and LINE_HEIGHT / 2 <= y <= self.bottom
                )
                if is_inside and not _has_overlap((x, y, width), occupied):
                    return x, y
        return center


def _has_overlap(box: Box, others: Sequence[Box]) -> bool:
    x, y, width = box
    return any(
        abs(x - other_x) < (width + other_width) / 2
        and abs(y - other_y) < 2 * CIRCLE_RADIUS
        for other_x, other_y, other_width in others
    )


def _wrap_label(label: str) -> list[str]:
    """Return the lines of `label`. A very long one loses its middle."""
    lines = textwrap.wrap(label, ROW_LABEL_WIDTH) or [""]
    if len(lines) > MAX_ROW_LABEL_LINES:
        return [*lines[: MAX_ROW_LABEL_LINES - 2], "…", lines[-1]]
    return lines


def _get_max_label_length(ticks: Sequence[Tick]) -> int:
    return min(max(len(tick.label) for tick in ticks), MAX_TICK_LABEL_LENGTH)


def render_chart(chart: Chart) -> str:
    """Return `chart` as a `figure` element that contains an `svg` element."""
    area = PlotArea(chart)
    height = area.bottom + X_AXIS_HEIGHT
    title = escape_text(f"{chart.y_label or 'features'} against {chart.x_label}")
    point_class = "points dense" if len(chart.points) > MAX_LARGE_POINTS else "points"
    y_title_transform = f"translate(13 {area.bottom // 2 + 5})rotate(-90)"
    elements = [
        "<figure>",
        render_elements("figcaption", filter(None, [chart.title])),
        f'<svg viewBox="0 0 {WIDTH} {height}" role="img"><title>{title}</title>',
        area.render_grid(),
        *area.render_tick_labels(),
        f'<text class="axis" x="{(area.left + PLOT_RIGHT) // 2}" y="{height - 8}">',
        f"{escape_text(chart.x_label, MAX_X_TITLE_LENGTH)}</text>",
        f'<text class="axis" transform="{y_title_transform}">',
        f"{escape_text(chart.y_label, MAX_Y_TITLE_LENGTH)}</text>",
        area.render_path("guide", chart.guide, "L{x} {y}"),
        *[area.render_path("fit", ends, "L{x} {y}") for ends in chart.intervals],
        # A segment of length 0 with round caps is the most compact dot.
        area.render_path(point_class, chart.points, "M{x} {y}h0"),
        area.render_path("fit", chart.line, "L{x} {y}"),
        area.render_path("fit", chart.markers, "M{x} {y}m0-7v14"),
        *area.render_annotations(chart.annotations),
        "</svg></figure>",
    ]
    return "".join(elements)
