"""A model formula, such as `y ~ a + b*c`, and the schema that it defines."""

from ..data.columns import CategoryColumn
from ..data.expressions import list_column_names
from ..data.schema import MAX_FEATURES
from ..data.terms import (
    ExpressionFactor,
    IndicatorFactor,
    PolynomialFactor,
    Term,
    TermSchema,
)
from .contrasts import ABSENT, REDUCED, select_codings
from .formula_parser import TermParser
from .formula_tokens import FormulaError, TokenStream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from .._typing import Unchecked
    from ..data.columns import Column
    from ..data.terms import Factor
    from .formula_parser import Variable
    from .formula_tokens import Token

    # Starts a pass over the training rows, in slices that have a list per column.
    SliceSource = Callable[[], Iterable[Sequence[Sequence[Unchecked]]]]

_MAX_LISTED_NAMES = 12


class Formula:
    """The parsed `text` of a formula, for a table with the columns `available_names`.

    "." stands for all columns but the response and the `reserved_names`. The formula is
    never evaluated. Raises FormulaError, with a position, if it is invalid.

    Attributes:
        response: the name of the target column.
        column_names: the columns that the terms read.
        categorical_names: those of them that C() names.
        arithmetic_names: those of them that an expression or poly() reads.
        has_intercept: False after `- 1` or `+ 0`.

    >>> Formula("y ~ . - id + log(a)", ["id", "a", "b", "y"]).column_names
    ['a', 'b']
    """

    def __init__(
        self,
        text: str,
        available_names: "Sequence[str]",
        reserved_names: "Sequence[str]" = (),
    ) -> None:
        self._available_names = available_names
        self._name_set = set(available_names)
        tokens = TokenStream(text)
        self.response = self._find_column(_read_response(tokens))

        other_columns = [
            name
            for name in available_names
            if name != self.response and name not in reserved_names
        ]
        parser = TermParser(tokens, self._find_feature, other_columns)
        terms = parser.parse_sum()
        if tokens.current.kind != "end":
            raise tokens.make_error("an operator")
        parser.check_column_types()
        if not terms:
            raise FormulaError(
                "the formula needs a term besides the intercept",
                tokens.current.position,
            )
        self.has_intercept = parser.has_intercept
        # Main effects come first. The index keeps MicroPython's sort stable.
        order = sorted(range(len(terms)), key=lambda k: (len(terms[k]), k))
        self._terms = [terms[k] for k in order]

        used_names = set()
        self.arithmetic_names: set[str] = set()
        for term in terms:
            for variable in term:
                names = list_column_names(variable.program)
                used_names.update(names)
                if variable.kind != "column":
                    self.arithmetic_names.update(names)
        self.column_names = [name for name in available_names if name in used_names]
        self.categorical_names = sorted(parser.categorical_names & used_names)

    def create_schema(
        self,
        columns: "Sequence[Column]",
        read_slices: "SliceSource",
        *,
        fit_intercept: bool = True,
        weights_name: "str | None" = None,
        missing_markers: "list[str] | None" = None,
    ) -> TermSchema:
        """Return the schema for the typed `columns`, which are the `column_names`.

        Each poly() calls `read_slices` once, for the values of those columns. The model
        has an intercept if `fit_intercept` and `has_intercept`. Raises ValueError if
        the terms have more than MAX_FEATURES features.
        """
        columns_by_name = {column.name: column for column in columns}
        self._check_feature_count(columns_by_name)
        factory = _FactorFactory(columns, read_slices)
        # The parts that earlier terms span, by their numeric factors.
        spanned_parts: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
        if fit_intercept and self.has_intercept:
            spanned_parts[()] = {()}
        terms = []
        for variables in self._terms:
            terms += _expand_term(variables, factory, spanned_parts)
        _check_limit(sum([term.count_features() for term in terms]))
        if not terms:
            raise ValueError(
                "the formula gives no features: each category has one level"
            )
        return TermSchema(
            columns,
            terms,
            self.response,
            weights_name=weights_name,
            missing_markers=missing_markers,
        )

    def _find_column(self, token: "Token") -> str:
        if token.text in self._name_set:
            return token.text
        names = self._available_names
        similar = [name for name in names if name.lower() == token.text.lower()]
        listing = ", ".join(map(repr, similar or names[:_MAX_LISTED_NAMES]))
        hint = f"did you mean {listing}?" if similar else f"the columns are {listing}"
        if not similar and len(names) > _MAX_LISTED_NAMES:
            hint += ", ..."
        raise FormulaError(f"there is no column {token.text!r}; {hint}", token.position)

    def _find_feature(self, token: "Token") -> str:
        if token.text == self.response:
            raise FormulaError(
                f"the response {token.text!r} cannot also be a feature", token.position
            )
        return self._find_column(token)

    def _check_feature_count(self, columns: "Mapping[str, Column]") -> None:
        """Reject too many features before any work, by a lower bound on their count."""
        total = 0
        for variables in self._terms:
            count = 1
            for variable in variables:
                column = _get_category(variable, columns)
                count *= len(column.levels) - 1 if column else variable.degree or 1
            total += count
        _check_limit(total)


class _FactorFactory:
    """Creates the numeric factor of each variable once."""

    def __init__(self, columns: "Sequence[Column]", read_slices: "SliceSource") -> None:
        self._column_list = columns
        self.columns = {column.name: column for column in columns}
        self._read_slices = read_slices
        self._factors: dict[str, Factor] = {}

    def get_factor(self, variable: "Variable") -> "Factor":
        if variable.label not in self._factors:
            self._factors[variable.label] = self._create_factor(variable)
        return self._factors[variable.label]

    def _create_factor(self, variable: "Variable") -> "Factor":
        label = variable.label
        factor = ExpressionFactor(label, variable.program)
        for name in factor.column_names:
            if isinstance(self.columns[name], CategoryColumn):
                raise FormulaError(
                    f"{label} needs numbers, but column {name!r} is categorical",
                    variable.position,
                )
        if variable.kind != "polynomial":
            return factor
        from .orthogonal import compute_recurrence

        argument = TermSchema(self._column_list, [Term(label, [factor])], "")
        slices = (argument.encode(values)[0] for values in self._read_slices())
        origin, shifts, norms = compute_recurrence(slices, variable.degree, label)
        return PolynomialFactor(label, variable.program, origin, shifts, norms)


def _read_response(tokens: TokenStream) -> "Token":
    if tokens.current.kind != "name":
        raise tokens.make_error("the name of the response column")
    token = tokens.read_token()
    if tokens.current.text == "(":
        raise FormulaError(
            "the response must be a column name; transform it beforehand",
            token.position,
        )
    tokens.expect_operator("~")
    return token


def _get_category(
    variable: "Variable", columns: "Mapping[str, Column]"
) -> "CategoryColumn | None":
    if variable.kind != "column":
        return None
    column = columns[variable.label]
    return column if isinstance(column, CategoryColumn) else None


def _expand_term(
    variables: "Sequence[Variable]",
    factory: _FactorFactory,
    spanned_parts: "dict[tuple[str, ...], set[tuple[str, ...]]]",
) -> list[Term]:
    """Return the terms that code one term of the formula without redundancy."""
    categories = [_get_category(variable, factory.columns) for variable in variables]
    category_names = [column.name for column in categories if column]
    numeric_labels = [v.label for v, column in zip(variables, categories) if not column]
    parts = spanned_parts.setdefault(tuple(sorted(numeric_labels)), set())
    name = ":".join([variable.label for variable in variables])
    terms = []
    for coding in select_codings(category_names, parts):
        codes = dict(zip(category_names, coding))
        factors: list[Factor] = []
        for variable, column in zip(variables, categories):
            if not column:
                factors.append(factory.get_factor(variable))
            elif codes[column.name] != ABSENT:
                has_baseline = codes[column.name] == REDUCED
                factors.append(IndicatorFactor(column, has_baseline=has_baseline))
        terms.append(Term(name, factors))
    return [term for term in terms if term.count_features()]


def _check_limit(feature_count: int) -> None:
    if feature_count > MAX_FEATURES:
        raise ValueError(
            f"the formula expands to {feature_count} or more features; "
            f"the limit is {MAX_FEATURES}"
        )
