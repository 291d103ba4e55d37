"""The description of a chart in data coordinates."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .ticks import Tick

    Point = tuple[float, float]


class Annotation:
    """A circle around `point`, with a `label`."""

    def __init__(self, point: Point, label: str) -> None:
        self.point = point
        self.label = label


class Chart:
    """Scattered `points`, overlaid with a `line` or with vertical `markers`.

    guide: a dashed reference line.
    intervals: line segments, each given by its two ends.
    x_ticks: if empty, the ticks are computed from the data.
    row_labels: if any, y is an index into these, and each has its own row.
    title: a heading above the chart.
    """

    def __init__(
        self,
        x_label: str,
        y_label: str,
        *,
        points: Sequence[Point] = (),
        line: Sequence[Point] = (),
        guide: Sequence[Point] = (),
        markers: Sequence[Point] = (),
        intervals: Sequence[tuple[Point, Point]] = (),
        annotations: Sequence[Annotation] = (),
        x_ticks: Sequence[Tick] = (),
        row_labels: Sequence[str] = (),
        title: str = "",
    ) -> None:
        self.x_label = x_label
        self.y_label = y_label
        self.points = points
        self.line = line
        self.guide = guide
        self.markers = markers
        self.intervals = intervals
        self.annotations = annotations
        self.x_ticks = x_ticks
        self.row_labels = row_labels
        self.title = title

    def list_points(self) -> list[Point]:
        """Return every point that the axes must contain."""
        points = [*self.points, *self.line, *self.guide, *self.markers]
        points += [end for interval in self.intervals for end in interval]
        return points + [annotation.point for annotation in self.annotations]
