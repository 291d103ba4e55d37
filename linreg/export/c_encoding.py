"""The C source that encodes typed columns as features.

A row of floats holds a date as days since 1970-01-01, and a level as its *code*: the
level itself if all levels of the column are numbers, and otherwise its index.
"""

from math import isfinite

from ..data.columns import CategoryColumn, format_level
from ..data.terms import ExpressionFactor, IndicatorFactor, PolynomialFactor, get_terms
from ..errors import ParameterError
from .c_dialect import format_initializer, format_string
from .expressions import format_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from .._typing import Vector
    from ..data.columns import Column
    from ..data.terms import Factor, Term
    from ..preprocessing.term_transformer import Encoding
    from .c_dialect import CDialect

# Each operation that Python can reject gives NAN, which no later operation hides.
_OPERATOR_TEMPLATES = {
    "negate": "(-1 * {{}})",
    "log": "{prefix}require_finite(log{f}({{}}))",
    "exp": "{prefix}require_finite(exp{f}({{}}))",
    "sqrt": "sqrt{f}({{}})",
    "/": "{prefix}require_finite({{}} / {{}})",
    "**": "{prefix}raise_to_power({{}}, {{}})",
}
ENCODING_HELPERS = """
static inline {real} {prefix}raise_to_power({real} base, {real} exponent)
{{
    if (isnan(base) || isnan(exponent)) {{
        return NAN;
    }}
    return {prefix}require_finite(pow{f}(base, exponent));
}}

static inline int {prefix}find_code({real} value, const {real} *codes, int count)
{{
    for (int k = 0; k < count; k++) {{
        if (value == codes[k]) {{
            return k;
        }}
    }}
    return -1;
}}
"""
_FINITE_CHECK = """\
    int is_valid = 1;
    for (int j = 0; j < {count}; j++) {{
        is_valid = is_valid && isfinite(input[j]);
    }}
"""
_LEVEL_LOOKUP = """\
    const int level_{j} = {prefix}find_code(input[{j}], codes_{j}, {count});
    is_valid = is_valid && level_{j} >= 0;
"""
_INVALID_RESULT = """\
    if (!is_valid) {{
        for (int j = 0; j < {count}; j++) {{
            output[j] = NAN;
        }}
        return;
    }}
"""
_RECURRENCE = "(({offset} - {shift}) * {current} - {norm} * {previous}) / {next_norm}"
_LEVEL_ENCODER = """
// Return the value of row[column] for `level`, which is UTF-8; NAN if it is unknown.
static inline {real} {prefix}encode_level(int column, const char *level)
{{
    static const struct {{ int column; const char *level; {real} code; }} entries[] = \
{entries};
    for (size_t k = 0; level && k < sizeof entries / sizeof entries[0]; k++) {{
        const char *known = entries[k].level;
        if (entries[k].column == column && known && strcmp(known, level) == 0) {{
            return entries[k].code;
        }}
    }}
    return NAN;
}}
"""
_DATE_ENCODER = """
// Return the days since 1970-01-01; NAN if the date does not exist.
static inline {real} {prefix}encode_date(int year, int month, int day)
{{
    const int is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    const int lengths[] = {{31, 28 + is_leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}};
    if (year < 1 || year > 9999 || month < 1 || month > 12) {{
        return NAN;
    }}
    if (day < 1 || day > lengths[month - 1]) {{
        return NAN;
    }}
    const long past_years = year - 1;
    long ordinal = 365 * past_years + day;
    ordinal += past_years / 4 - past_years / 100 + past_years / 400;
    for (int k = 0; k < month - 1; k++) {{
        ordinal += lengths[k];
    }}
    return ({real})(ordinal - 719163L);
}}
"""


def generate_encoding(step: "Encoding", dialect: "CDialect") -> tuple[str, int]:
    """Return statements from the columns to the features, and the feature count."""
    schema = step.schema
    columns = schema.get_input_columns()
    lines = [dialect.fill_template(_FINITE_CHECK, count=len(columns))]
    cells = {}
    for j, column in enumerate(columns):
        cells[column.name] = f"input[{j}]"
        if isinstance(column, CategoryColumn):
            codes = compute_level_codes(column, dialect)
            lines.append(dialect.declare_array(f"codes_{j}", codes))
            lines.append(dialect.fill_template(_LEVEL_LOOKUP, j=j, count=len(codes)))
            cells[column.name] = f"level_{j}"
    lines.append(dialect.fill_template(_INVALID_RESULT, count=schema.feature_count))

    generator = _TermGenerator(cells, dialect)
    features: list[str] = []
    for term in get_terms(schema):
        if term.count_features():  # otherwise its constants would be unused
            features += generator.generate_term(term)
    lines += generator.declarations
    for j, label in enumerate(schema.get_feature_labels()):
        lines.append(f"    output[{j}] = {features[j]}; // {format_string(label)}\n")
    return "".join(lines), schema.feature_count


def compute_level_codes(column: CategoryColumn, dialect: "CDialect") -> "Vector":
    """Return the code of each level. Raises ValueError if two round to one float."""
    numbers = [_parse_level(level) for level in column.levels]
    codes = [number for number in numbers if number is not None]
    if len(set(codes)) < len(column.levels):
        return range(len(column.levels))
    if len({dialect.split_offset(code)[0] for code in codes}) < len(codes):
        raise ParameterError(
            "float_type",
            f"{dialect.float_type!r} cannot distinguish the levels of column "
            f"{column.name!r}; use 'double'",
        )
    return codes


def generate_input_encoders(columns: "Sequence[Column]", dialect: "CDialect") -> str:
    """Return `encode_level` and `encode_date`, as far as `columns` need them."""
    entries = []
    for j, column in enumerate(columns):
        if not isinstance(column, CategoryColumn):
            continue
        for level, code in zip(column.levels, compute_level_codes(column, dialect)):
            # strcmp would stop at a null character, and match a different level.
            text = "NULL" if "\0" in level else format_string(level)
            entries.append("{%d, %s, %s}," % (j, text, dialect.format_number(code)))
    source = ""
    if entries:
        initializer = format_initializer(entries)
        source += dialect.fill_template(_LEVEL_ENCODER, entries=initializer)
    if "date" in [column.kind for column in columns]:
        source += dialect.fill_template(_DATE_ENCODER)
    return source


def _parse_level(level: str) -> "float | None":
    """Return the number that selects `level`; None for text such as "a" or "007"."""
    try:
        number = float(level)
    except ValueError:
        return None
    if isfinite(number) and level in (str(number), format_level(number)):
        return number
    return None


class _TermGenerator:
    """Generates expressions, and collects the `declarations` that they refer to."""

    def __init__(self, cells: "Mapping[str, str]", dialect: "CDialect") -> None:
        self.declarations: list[str] = []
        self._cells = cells
        self._dialect = dialect
        self._templates = {
            operator: dialect.fill_template(template)
            for operator, template in _OPERATOR_TEMPLATES.items()
        }

    def generate_term(self, term: "Term") -> list[str]:
        """Return an expression for each feature of `term`, in order."""
        products = self._generate_factor(term.factors[0])
        for factor in term.factors[1:]:
            values = self._generate_factor(factor)
            products = [f"{left} * {right}" for right in values for left in products]
        return products

    def _generate_factor(self, factor: "Factor") -> list[str]:
        if isinstance(factor, IndicatorFactor):
            cell = self._cells[factor.column_names[0]]
            float_type = self._dialect.float_type
            return [f"({float_type})({cell} == {k})" for k in factor.level_indices]
        assert isinstance(factor, ExpressionFactor)
        expression = format_expression(
            factor.program, self._cells, self._dialect.format_number, self._templates
        )
        if isinstance(factor, PolynomialFactor):
            return self._generate_polynomials(factor, expression)
        if len(factor.program) == 1:
            return [expression]
        return [self._declare_constant(expression)]

    def _generate_polynomials(
        self, factor: PolynomialFactor, argument: str
    ) -> list[str]:
        dialect = self._dialect
        offset = self._declare_constant(
            dialect.format_difference(argument, factor.origin)
        )
        values = [dialect.format_number(x) for x in (0, 1 / factor.norms[0])]
        for k, shift in enumerate(factor.shifts):
            expression = _RECURRENCE.format(
                offset=offset,
                shift=dialect.format_number(dialect.flush_to_zero(shift)),
                current=values[-1],
                previous=values[-2],
                norm=dialect.format_number(factor.norms[k]),
                next_norm=dialect.format_number(factor.norms[k + 1]),
            )
            values.append(self._declare_constant(expression))
        return values[2:]

    def _declare_constant(self, expression: str) -> str:
        """Declare a constant with the value of `expression`, and return its name."""
        name = f"value_{len(self.declarations)}"
        float_type = self._dialect.float_type
        self.declarations.append(f"    const {float_type} {name} = {expression};\n")
        return name
