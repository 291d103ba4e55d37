"""Terms: features that are computed from typed columns.

A *factor* maps columns to one or more feature columns. A *term* is the product of some
factors: it has a feature for each way to take one column from each.
"""

from .columns import CategoryColumn
from .expressions import evaluate_program, list_column_names
from .schema import Schema

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from .._typing import Unchecked, Vector
    from .columns import Column
    from .expressions import Program

    # The converted values of each column by name; level indices for a category.
    ColumnValues = Mapping[str, Vector]


class UndefinedTermError(ValueError):
    """A term has no finite value in the row at index `row`. `reason` names the term."""

    def __init__(self, row: int, reason: str) -> None:
        super().__init__(f"row {row}: {reason}")
        self.row = row
        self.reason = reason

    def __reduce__(self) -> "tuple[type, tuple[int, str]]":
        return type(self), (self.row, self.reason)


class Factor:
    """Has the `names` of its feature columns, and the `column_names` that it reads."""

    kind: str
    names: list[str]
    column_names: list[str]

    def compute_features(
        self, values: "ColumnValues", first_row: int
    ) -> "list[Vector]":
        """Return the feature columns. `first_row` numbers the rows in an error."""
        raise NotImplementedError


class IndicatorFactor(Factor):
    """An indicator for each level of `column`; without the first, if `has_baseline`."""

    kind = "indicators"

    def __init__(self, column: CategoryColumn, *, has_baseline: bool) -> None:
        self.has_baseline = has_baseline
        self.level_indices = range(1 if has_baseline else 0, len(column.levels))
        self.names = [f"{column.name}={column.levels[k]}" for k in self.level_indices]
        self.column_names = [column.name]

    def compute_features(
        self, values: "ColumnValues", first_row: int
    ) -> "list[Vector]":
        indices = values[self.column_names[0]]
        return [
            [1 if index == k else 0 for index in indices] for k in self.level_indices
        ]


class ExpressionFactor(Factor):
    """The value of `program`, as the one feature `label`."""

    kind = "expression"

    def __init__(self, label: str, program: "Program") -> None:
        self.label = label
        self.program = program
        self.names = [label]
        self.column_names = list_column_names(program)

    def compute_features(
        self, values: "ColumnValues", first_row: int
    ) -> "list[Vector]":
        row_count = len(values[self.column_names[0]])
        result = evaluate_program(self.program, values, row_count)
        if result is not None:
            return [result]
        for index in range(row_count):
            row = {name: [values[name][index]] for name in self.column_names}
            if evaluate_program(self.program, row, 1) is None:
                break
        inputs = ", ".join([f"{name} = {row[name][0]}" for name in self.column_names])
        reason = f"{self.label} is undefined or overflows for {inputs}"
        raise UndefinedTermError(first_row + index, reason)


class PolynomialFactor(ExpressionFactor):
    """The polynomials q[1], q[2], ... in the value x of `program`, by the recurrence

        norms[k + 1] q[k + 1] = (x - origin - shifts[k]) q[k] - norms[k] q[k - 1]

    from q[-1] = 0 and q[0] = 1 / norms[0]. They are orthonormal on the training rows.
    """

    kind = "polynomial"

    def __init__(
        self,
        label: str,
        program: "Program",
        origin: float,
        shifts: "Vector",
        norms: "Vector",
    ) -> None:
        super().__init__(label, program)
        self.origin = origin
        self.shifts = shifts
        self.norms = norms
        self.names = [f"{label}[{k + 1}]" for k in range(len(shifts))]

    def compute_features(
        self, values: "ColumnValues", first_row: int
    ) -> "list[Vector]":
        (arguments,) = super().compute_features(values, first_row)
        offsets = [x - self.origin for x in arguments]
        polynomials: list[Vector] = [
            [0.0] * len(offsets),
            [1 / self.norms[0]] * len(offsets),
        ]
        for shift, norm, next_norm in zip(self.shifts, self.norms, self.norms[1:]):
            rows = zip(offsets, polynomials[-1], polynomials[-2])
            polynomials.append(
                [((t - shift) * q - norm * lower) / next_norm for t, q, lower in rows]
            )
        return polynomials[2:]


class Term:
    """The product of `factors`. Terms with the same `name` are tested together."""

    def __init__(self, name: str, factors: "Sequence[Factor]") -> None:
        self.name = name
        self.factors = factors

    def count_features(self) -> int:
        """Return the number of features, without listing them."""
        count = 1
        for factor in self.factors:
            count *= len(factor.names)
        return count

    def list_feature_names(self) -> list[str]:
        """Return the feature names. The first factor varies fastest."""
        names = self.factors[0].names
        for factor in self.factors[1:]:
            names = [f"{left}:{right}" for right in factor.names for left in names]
        return names

    def compute_features(
        self, values: "ColumnValues", first_row: int
    ) -> "list[Vector]":
        """Return the feature columns, in the order of their names."""
        features = self.factors[0].compute_features(values, first_row)
        for factor in self.factors[1:]:
            features = [
                [a * b for a, b in zip(left, right)]
                for right in factor.compute_features(values, first_row)
                for left in features
            ]
        return features


class TermSchema(Schema):
    """A schema whose features are those of `terms`.

    Rows must have names, since a list could hold either the columns or the features.
    """

    def __init__(
        self,
        columns: "Sequence[Column]",
        terms: "Sequence[Term]",
        target_name: str,
        *,
        weights_name: "str | None" = None,
        missing_markers: "list[str] | None" = None,
    ) -> None:
        names = [name for term in terms for name in term.list_feature_names()]
        super().__init__(
            len(names),
            names,
            list(columns),
            target_name,
            has_feature_order=False,
            weights_name=weights_name,
            missing_markers=missing_markers,
        )
        self.terms = terms

    def get_feature_groups(self) -> list[tuple[str, list[int]]]:
        groups: list[tuple[str, list[int]]] = []
        start = 0
        for term in self.terms:
            if not groups or groups[-1][0] != term.name:
                groups.append((term.name, []))
            end = start + term.count_features()
            groups[-1][1].extend(range(start, end))
            start = end
        return groups

    def encode(
        self, values_by_column: "Sequence[Sequence[Unchecked]]", first_row: int = 0
    ) -> "list[Vector]":
        values = {
            column.name: column.convert_values(raw_values, first_row)
            for column, raw_values in self._pair_columns(values_by_column)
        }
        features = []
        for term in self.terms:
            features += term.compute_features(values, first_row)
        return features


def get_terms(schema: Schema) -> "Sequence[Term]":
    """Return the terms of `schema`; for one without any, a term per input column."""
    if isinstance(schema, TermSchema):
        return schema.terms
    terms = []
    for column in schema.get_input_columns():
        factor: Factor = ExpressionFactor(column.name, [("column", column.name)])
        if isinstance(column, CategoryColumn):
            factor = IndicatorFactor(column, has_baseline=True)
        terms.append(Term(column.name, [factor]))
    return terms


def derive_rounding(schema: Schema, column_rounding: "Vector") -> list[float]:
    """Return the rounding of each feature: the largest among the columns it reads."""
    names = [column.name for column in schema.get_input_columns()]
    rounding_by_name = dict(zip(names, column_rounding))
    feature_rounding = []
    for term in get_terms(schema):
        used_names = [name for factor in term.factors for name in factor.column_names]
        rounding = max([rounding_by_name[name] for name in used_names])
        feature_rounding += [rounding] * term.count_features()
    return feature_rounding
