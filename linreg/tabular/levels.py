"""The levels of a category, and the mapping of spellings to levels."""

from __future__ import annotations

import re
from collections import Counter

from .number_parser import parse_number
from .text import normalize_level

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence


class LevelIndex:
    """Looks up `levels` by their spelling, or by one that matches only one of them.

    >>> LevelIndex(["North", "West"]).map_spellings(["WEST", "north."])
    ['West', 'North']
    """

    def __init__(self, levels: Sequence[str]) -> None:
        self.levels = list(levels)
        self._exact_levels = set(levels)
        self._levels_by_key: dict[str, str | None] = {}
        for level in levels:
            key = normalize_level(level)
            self._levels_by_key[key] = None if key in self._levels_by_key else level

    @classmethod
    def from_spellings(
        cls, spelling_counts: Counter[str], *, match_case: bool = False
    ) -> LevelIndex:
        """Return the sorted levels, each in its most frequent spelling."""
        if match_case or is_case_significant(spelling_counts):
            return cls(_sort_levels(spelling_counts))
        levels_by_key: dict[str, str] = {}
        for spelling, _ in spelling_counts.most_common():
            levels_by_key.setdefault(normalize_level(spelling), spelling)
        return cls(_sort_levels(levels_by_key.values()))

    def find_level(self, spelling: str) -> str | None:
        """Return the level that `spelling` denotes, or None."""
        if spelling in self._exact_levels:
            return spelling
        return self._levels_by_key.get(normalize_level(spelling))

    def map_spellings(self, spellings: Sequence[str]) -> Sequence[str | None]:
        """Return the result of `find_level` for each spelling."""
        if self._exact_levels.issuperset(spellings):
            return spellings
        levels = {spelling: self.find_level(spelling) for spelling in set(spellings)}
        return [levels[spelling] for spelling in spellings]


def is_case_significant(spellings: Iterable[str]) -> bool:
    """Return whether `spellings` are symbols that case distinguishes, and not words.

    That is so for doubled letters, and if one or two letters would be the only level.

    >>> is_case_significant(["AA", "Aa", "bb"]), is_case_significant(["M", "m", "F"])
    (True, False)
    """
    key_counts = Counter(map(str.casefold, set(spellings)))
    for key, count in key_counts.items():
        is_only_symbol = len(key_counts) == 1 and len(key) <= 2
        if count > 1 and (is_only_symbol or re.fullmatch(r"(?:(\w)/?\1)+", key)):
            return True
    return False


def _sort_levels(levels: Iterable[str]) -> list[str]:
    """Sort by value if all levels are numbers, and otherwise as text."""
    sorted_levels = sorted(levels)
    values = {}
    for level in sorted_levels:
        number = parse_number(level)
        if number is None or "." not in number.values:
            return sorted_levels
        values[level] = number.values["."]
    return sorted(sorted_levels, key=values.__getitem__)
