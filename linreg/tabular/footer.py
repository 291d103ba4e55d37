"""Recognition of the final rows that are comments, or statistics by their labels."""

from __future__ import annotations

import re

from .sample import is_quantity
from .text import normalize_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

_TOTAL = r"(grand |sub-?)?totals?|sum|summe|gesamt|totale|totaal"
_AVERAGE = r"average|avg|mean|median"
# These labels count only next to a total or an average, because "Max" can be a name.
_OTHER_STATISTIC = r"(min|max)(imum)?|count|n|std?\.? ?(dev)?|sd"
_FOOTER_LABEL = f"({_TOTAL}|{_AVERAGE}|{_OTHER_STATISTIC})?:?"


def has_total_label(cells: Iterable[str]) -> bool:
    """Return whether one of `cells` contains a word such as "total"."""
    return re.search(rf"\b({_TOTAL})\b", normalize_text(" ".join(cells))) is not None


def find_lone_phrase(cells: Sequence[str]) -> int | None:
    """Return the index of the only filled one of several `cells`, if it has words."""
    indices = [index for index, cell in enumerate(cells) if cell.strip()]
    if len(cells) == 1 or len(indices) != 1:
        return None
    text = cells[indices[0]].strip()
    if " " not in text or is_quantity(text):
        return None
    return indices[0]


def find_comment_lines(final_rows: Mapping[int, Sequence[str]]) -> list[int]:
    """Return the line numbers of the comments that end `final_rows`, by line number.

    A lone phrase can also label an incomplete row. The comments therefore start below a
    footer, below an omitted line, or at a phrase with a colon.

    >>> find_comment_lines({2: ["Oslo", "1"], 3: ["New York", ""], 4: ["By: Kim", ""]})
    [4]
    """
    lines = list(final_rows)
    rows = list(final_rows.values())
    start = len(rows)
    while start > 1 and find_lone_phrase(rows[start - 1]) is not None:
        start -= 1
    for index in range(start, len(rows)):
        follows_gap = lines[index] > lines[index - 1] + 1
        follows_footer = index == start and find_footer_start(rows[:start]) < start
        if follows_gap or follows_footer or ":" in "".join(rows[index]):
            return lines[index:]
    return []


def find_footer_lines(final_rows: Mapping[int, Sequence[str]]) -> list[int]:
    """Return the line numbers of the footer among `final_rows`, by line number."""
    return list(final_rows)[find_footer_start(list(final_rows.values())) :]


def find_footer_start(rows: Sequence[Sequence[str]]) -> int:
    """Return the index of the first footer row, or len(rows) if there is no footer.

    A footer is a run of final rows that are each labeled with a statistic. It must
    contain a total or an average. A label that also occurs in an earlier row is a
    category level, and ends the footer.

    >>> find_footer_start([["a", "1"], ["b", "2"], ["Total", "3"]])
    2
    """
    start = len(rows)
    labels = []
    while start > 0:
        row = rows[start - 1]
        column_index = next((i for i, cell in enumerate(row) if cell.strip()), 0)
        label = normalize_text(row[column_index])
        if label[:1].isdigit() or not re.fullmatch(_FOOTER_LABEL, label):
            break
        earlier_cells = (other[column_index] for other in rows[: start - 1])
        if label and label in map(normalize_text, earlier_cells):
            break
        labels.append(label.rstrip(":"))
        start -= 1

    if any(re.fullmatch(f"{_TOTAL}|{_AVERAGE}", label) for label in labels):
        return start
    return len(rows)
