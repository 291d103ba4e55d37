"""Inference of a column's kind from its profile: numbers, dates or a category."""

from __future__ import annotations

import re
from collections import Counter

from .number_parser import is_currency, normalize_unit, parse_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .profile import ColumnProfile


def infer_kind(profile: ColumnProfile, row_count: int) -> str:
    """Return the kind of the majority of the cells: "number", "date" or "category".

    A minority of invalid cells thus causes an error, and does not silently turn a
    number or date column into a category.
    """
    value_count = row_count - profile.missing_count - profile.null_word_count
    if value_count > 0 and 2 * profile.date_count >= value_count:
        if _has_year_spans(profile):
            return "category"
        return "date"
    if profile.has_codes() or _has_numbered_labels(profile):
        return "category"
    # A word after a number is a unit only if the majority of the cells have it.
    number_count = sum(
        count
        for unit, count in _count_units(profile).items()
        if not _is_word(unit) or 2 * count > value_count
    )
    if number_count == 0:
        return "category"
    if 2 * number_count >= value_count:
        return "number"
    # Many distinct numbers and one frequent word are still a number column.
    distinct_values = profile.get_sampled_values()
    distinct_numbers = [value for value in distinct_values if parse_number(value)]
    if "" in profile.unit_counts and 2 * len(distinct_numbers) > len(distinct_values):
        return "number"
    return "category"


def _count_units(profile: ColumnProfile) -> Counter[str]:
    """Return the number of cells in each unit, whether it is singular or plural."""
    counts: Counter[str] = Counter()
    for unit, count in profile.unit_counts.items():
        counts[normalize_unit(unit) if _is_word(unit) else unit] += count
    return counts


def _has_year_spans(profile: ColumnProfile) -> bool:
    """Return whether the cells are several fiscal years, such as 2010-11."""
    values = profile.get_sampled_values()
    for value in values:
        match = re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", value)
        if match is None or (int(match[1]) + 1) % 100 != int(match[2]):
            return False
    return len(values) > 1


def _has_numbered_labels(profile: ColumnProfile) -> bool:
    """Return whether each number has a word of its own, as in "1 Yes" and "2 No"."""
    units = _count_units(profile)
    if len(units) < 2 or not all(map(_is_word, units)):
        return False
    return len(profile.get_sampled_values()) == len(units) < sum(units.values())


def _is_word(unit: str) -> bool:
    return unit[:1].isalpha() and not is_currency(unit)
