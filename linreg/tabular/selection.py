"""Selection of the columns to read, with the reason for each automatic exclusion."""

from __future__ import annotations

import re

from .errors import TableError, raise_errors
from .text import normalize_text
from .type_resolver import ColumnTypeResolver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..preprocessing import Formula
    from .column_parser import ColumnParser
    from .profile import ColumnProfile
    from .table import Table

MAX_INFERRED_LEVELS = 60  # Text with more levels is a feature only on request.
MIN_CODE = 1000  # Smaller numbers that repeat are more likely counts than codes.
EMPTY_COLUMN_REASON = "it is empty"
FREE_TEXT_REASON = "it is free text or an identifier"

# These match the words of a name.
_IDENTIFIER_NAME = r"(.* )?(id|uuid|guid)|id .*|row ?(names?|num(ber)?|no)"
_CODE_NAME = r".+ (number|num|no|nr|code|key|#)|.{3,}(nummer|nr)"
_ROW_NUMBER_NAME = (
    r"|#|unnamed \d+"  # The first alternative is the empty name.
    r"|no|nr|n°|num|number|idx|index|row|obs|serial|sl? ?no"
)


class ColumnSelection:
    """The parsers of the columns of `table`. The parameters are those of Dataset.

    With `keep_named_columns`, only unnamed columns are excluded automatically.

    features: the parser of each feature column.
    target, weights: the parsers of these columns, or None.
    free_text: those of `features` whose values are not levels.
    excluded_columns: the reason for each automatically excluded column.

    Raises one TableError that reports every invalid column.
    """

    def __init__(
        self,
        table: Table,
        *,
        target: str | None = None,
        weights: str | None = None,
        features: Sequence[str] = (),
        exclude: Sequence[str] = (),
        categorical: Sequence[str] = (),
        numeric: Sequence[str] = (),
        keep_named_columns: bool = False,
    ) -> None:
        self._table = table
        self._resolver = ColumnTypeResolver(table)
        self._errors: list[TableError] = []
        find_column = table.header.find_column
        self._declared_kinds = dict.fromkeys(map(find_column, categorical), "category")
        for index in map(find_column, numeric):
            if self._declared_kinds.setdefault(index, "number") != "number":
                reason = "a column cannot be both categorical and numeric"
                raise TableError(table.header.get_position(index), reason)

        reserved_indices = [find_column(name) for name in (target, weights) if name]
        requested_indices = list(map(find_column, features))
        for index in set(requested_indices).intersection(reserved_indices):
            reason = "the target or the weights column cannot be a feature"
            raise TableError(table.header.get_position(index), reason)

        self.target = self._create_target(find_column(target)) if target else None
        self.weights = None
        if weights:
            self.weights = self._create_parser(find_column(weights), "number")
        self.features: list[ColumnParser] = []
        self.free_text: list[ColumnParser] = []
        self.excluded_columns: dict[str, str] = {}
        omitted_indices = {*reserved_indices, *map(find_column, exclude)}
        for index in dict.fromkeys(requested_indices or range(len(table.profiles))):
            if index not in omitted_indices:
                is_named = keep_named_columns and table.header.names[index] != ""
                self._add_feature(index, is_required=bool(features) or is_named)
        raise_errors(self._errors)

    def _create_parser(
        self, index: int, kind: str, mismatch_parameter: str | None = "missing"
    ) -> ColumnParser | None:
        try:
            return self._resolver.create_parser(index, kind, mismatch_parameter)
        except TableError as error:
            self._errors.append(error)
            return None

    def _create_target(self, index: int) -> ColumnParser | None:
        if self._table.profiles[index].missing_count == self._table.row_count:
            position = self._table.header.get_position(index)
            raise TableError(position, "the target has no values")
        kind = self._resolver.kinds[index]
        if self._table.profiles[index].has_codes():
            kind = "number"
        return self._create_parser(index, self._declared_kinds.get(index, kind))

    def _add_feature(self, index: int, *, is_required: bool) -> None:
        header = self._table.header
        kind = self._declared_kinds.get(index, self._resolver.kinds[index])
        reason = None
        if index not in self._declared_kinds:
            reason = find_exclusion_reason(self._table, index, kind)
        if reason is not None and not is_required:
            if _is_exclusion_reported(self._table, index, reason):
                self.excluded_columns[header.labels[index]] = reason
            return
        header.find_column(header.labels[index])  # Rejects a duplicate name.
        parser = self._create_parser(index, kind, "categorical")
        if parser is not None:
            self.features.append(parser)
            if reason == FREE_TEXT_REASON:
                self.free_text.append(parser)


def parse_formula(
    table: Table,
    text: str,
    *,
    features: Sequence[str],
    omitted_names: Sequence[str],
    declared_names: Sequence[str],
) -> tuple[Formula, dict[str, str]]:
    """Return the formula `text` for `table`, and the reason for each column "." skips.

    "." stands for the `features`, or else for all suitable columns, which include the
    `declared_names`. It never stands for the `omitted_names`.
    """
    from ..preprocessing import Formula

    labels = table.header.labels
    find_column = table.header.find_column
    indices = set(map(find_column, features)) or set(range(len(labels)))
    indices -= set(map(find_column, omitted_names))
    reserved_names = [label for j, label in enumerate(labels) if j not in indices]
    unfiltered = Formula(text, labels, reserved_names)
    if features:
        return unfiltered, {}

    kinds = ColumnTypeResolver(table).kinds
    declared_indices = map(
        find_column, [*declared_names, *unfiltered.categorical_names]
    )
    reasons = {}
    for index in sorted(indices.difference(declared_indices)):
        reason = find_exclusion_reason(table, index, kinds[index])
        if reason is not None:
            reserved_names.append(labels[index])
            if _is_exclusion_reported(table, index, reason):
                reasons[labels[index]] = reason
    formula = Formula(text, labels, reserved_names)
    skipped_names = set(unfiltered.column_names).difference(formula.column_names)
    return formula, {name: reasons[name] for name in reasons if name in skipped_names}


def _is_exclusion_reported(table: Table, index: int, reason: str) -> bool:
    """Return False for an empty column with no name, which is padding."""
    return bool(table.header.names[index]) or reason != EMPTY_COLUMN_REASON


def find_exclusion_reason(table: Table, index: int, kind: str) -> str | None:
    """Return why the column at `index` is unsuitable as a feature, or None."""
    profile = table.profiles[index]
    name = _split_words(table.header.names[index])
    if profile.missing_count == table.row_count:
        return EMPTY_COLUMN_REASON
    if index == 0 and table.header.has_row_names:
        return "it contains row names"
    if kind == "category":
        return _find_category_exclusion_reason(profile, table.row_count)
    if kind != "number" or not re.fullmatch(
        f"{_IDENTIFIER_NAME}|{_CODE_NAME}|{_ROW_NUMBER_NAME}", name
    ):
        return None
    integers = profile.get_sampled_integers()
    if integers is None:
        return None
    if re.fullmatch(_IDENTIFIER_NAME, name):
        return "it is an identifier"
    is_unique = max(profile.sampled_cells.values()) == 1
    if re.fullmatch(_ROW_NUMBER_NAME, name):
        is_unnamed_first_column = index == 0 and not name
        if is_unique or is_unnamed_first_column:
            return "it contains row numbers"
        return None
    # Round values, as of a Reynolds number, are measurements.
    is_round = all(value % 10 == 0 for value in integers)
    if not is_round and (is_unique or min(integers) >= MIN_CODE):
        return "it is an identifier"
    return None


def _split_words(name: str) -> str:
    """Return the words of `name` in lower case, also if it is in camel case."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z#])", " ", name)
    return normalize_text(re.sub(r"[-_.:/]", " ", name))


def _find_category_exclusion_reason(
    profile: ColumnProfile, row_count: int
) -> str | None:
    dashes = profile.find_dash_levels()
    value_count = row_count - profile.count_missing(dashes)
    level_count = profile.count_levels() + len(dashes)
    is_mostly_unique = level_count > 2 and 3 * level_count > 2 * value_count
    if level_count > MAX_INFERRED_LEVELS or is_mostly_unique:
        return FREE_TEXT_REASON
    if 2 * value_count < row_count:
        return "it is text, and mostly empty"
    if level_count == 1:
        return "it has only one level"
    return None
