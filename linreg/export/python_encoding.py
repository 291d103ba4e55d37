"""The Python source of a function that encodes typed columns as features."""

from ..data.columns import CategoryColumn
from ..data.terms import ExpressionFactor, IndicatorFactor, PolynomialFactor, get_terms
from .expressions import format_expression
from .python_literals import format_literal, format_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..data.schema import Schema
    from ..data.terms import Factor

_ENCODER_HEADER = '''

def {function_name}(cells):
    """Return the features for a dict, or a list with a value for each of `names`."""
    names = {names}
    if isinstance(cells, dict):
        cells = [cells[name] for name in names]
    if len(cells) != len(names):
        raise ValueError("expected %d cells" % len(names))
    x = list(cells)
'''

# The definitions that an encoder can call, by the start of such a call.
_HELPERS = {
    "find_level(": '''

def find_level(cell, levels, name):
    """Return the index of `cell` among `levels`. The number 4 matches "4" and "4.0"."""
    if cell in levels:
        return levels.index(cell)
    for index, level in enumerate(levels):
        if not isinstance(cell, str) and (
            str(cell) in (level, level + ".0") or str(cell) + ".0" == level
        ):
            return index
    raise ValueError("%r is not a level of %r" % (cell, name))
''',
    "count_days(": '''

def count_days(cell):
    """Return a number, a date, a datetime or "YYYY-MM-DD" as days since 1970-01-01."""
    if type(cell).__name__ == "datetime64":
        cell = cell.astype("datetime64[us]").item()
    if cell is None or cell != cell:
        raise ValueError("a date is missing")
    if isinstance(cell, str):
        return parse_date(cell)
    if not hasattr(cell, "toordinal"):
        return cell
    days = cell.toordinal() - 719163
    if not hasattr(cell, "hour"):
        return days
    seconds = 3600 * cell.hour + 60 * cell.minute + cell.second
    seconds += cell.microsecond / 1000000
    if cell.utcoffset() is not None:
        seconds -= cell.utcoffset().total_seconds()
    return days + seconds / 86400


def parse_date(text):
    """Return the days since 1970-01-01 of "YYYY-MM-DD"."""
    fields = text.split("-")
    if list(map(len, fields)) != [4, 2, 2] or "".join(fields).strip("0123456789"):
        raise ValueError("%r is not a date of the form YYYY-MM-DD" % text)
    year, month, day = map(int, fields)
    lengths = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0):
        lengths[1] = 29
    if not (1 <= month <= 12 and 1 <= day <= lengths[month - 1]):
        raise ValueError("the date %r does not exist" % text)
    past_years = year - 1
    leap_days = past_years // 4 - past_years // 100 + past_years // 400
    return 365 * past_years + leap_days + sum(lengths[: month - 1]) + day - 719163
''',
    "compute_polynomials(": '''

def compute_polynomials(offset, shifts, norms):
    """Return the orthogonal polynomials of degree 1 and up, by their recurrence."""
    values = [0.0, 1 / norms[0]]
    for shift, norm, next_norm in zip(shifts, norms, norms[1:]):
        values.append(((offset - shift) * values[-1] - norm * values[-2]) / next_norm)
    return values[2:]
''',
    "raise_to_power(": """

def raise_to_power(base, exponent):
    if base < 0 and exponent != int(exponent):
        raise ValueError("a fractional power of %r is not real" % (base,))
    return base**exponent
""",
    "compute_log(": '''

def compute_log(x):
    """Return log(x) as k log(2) + 2 atanh(z), from the series of atanh."""
    if not 0 < x < float("inf"):
        raise ValueError("the logarithm of %r is not finite" % (x,))
    k = 0
    while x > 1.5:
        x, k = x / 2, k + 1
    while x < 0.75:
        x, k = x * 2, k - 1
    z = (x - 1) / (x + 1)
    return k * 0.6931471805599453 + 2 * sum([z**n / n for n in range(25, 0, -2)])
''',
}
_OPERATOR_TEMPLATES = {
    "negate": "(-{})",
    "log": "compute_log({})",
    "exp": "(2.718281828459045 ** {})",
    "sqrt": "raise_to_power({}, 0.5)",
    "**": "raise_to_power({}, {})",
}


def generate_encoder(schema: "Schema", function_name: str) -> str:
    """Return the source of a function from the columns of `schema` to its features."""
    columns = schema.get_input_columns()
    names = format_table([column.name for column in columns])
    lines = [_ENCODER_HEADER.format(function_name=function_name, names=names)]
    cells = {column.name: f"x[{j}]" for j, column in enumerate(columns)}
    for j, column in enumerate(columns):
        if isinstance(column, CategoryColumn):
            levels = format_literal(column.levels)
            lines.append(f"    x[{j}] = find_level(x[{j}], {levels}, names[{j}])\n")
        elif column.kind == "date":
            lines.append(f"    x[{j}] = count_days(x[{j}])\n")
    lines.append("    row = []\n")
    for term in get_terms(schema):
        lines.append(f"    term = {_generate_factor(term.factors[0], cells)}\n")
        for factor in term.factors[1:]:
            source = _generate_factor(factor, cells)
            lines.append(f"    term = [a * b for b in {source} for a in term]\n")
        lines.append("    row += term\n")
    return "".join(lines) + "    return row\n"


def generate_helpers(source: str) -> str:
    """Return the definitions that the encoders in `source` call."""
    return "".join([_HELPERS[call] for call in sorted(_HELPERS) if call in source])


def _generate_factor(factor: "Factor", cells: "Mapping[str, str]") -> str:
    """Return an expression for the list of the factor's features."""
    if isinstance(factor, IndicatorFactor):
        cell = cells[factor.column_names[0]]
        indices = factor.level_indices
        return f"[int({cell} == k) for k in range({indices.start}, {indices.stop})]"
    assert isinstance(factor, ExpressionFactor)
    expression = format_expression(
        factor.program, cells, format_literal, _OPERATOR_TEMPLATES
    )
    if not isinstance(factor, PolynomialFactor):
        return f"[{expression}]"
    offset = f"{expression} - {format_literal(factor.origin)}"
    shifts = format_literal(factor.shifts)
    return f"compute_polynomials({offset}, {shifts}, {format_literal(factor.norms)})"
