"""A fitted model as a C99 header that allocates nothing."""

from ..data.columns import CategoryColumn
from ..preprocessing.term_transformer import Encoding
from .c_accuracy import check_float_accuracy
from .c_dialect import CDialect, format_string
from .c_encoding import ENCODING_HELPERS, compute_level_codes, generate_input_encoders
from .c_interface import generate_interface
from .c_steps import STEP_GENERATORS
from .description import describe_model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Estimator
    from ..data.columns import Column
    from ..predictors import PredictionStep

_PREAMBLE = """
#include <math.h>
#include <string.h>

enum {{ {PREFIX}COLUMN_COUNT = {count} }};

static inline {real} {prefix}require_finite({real} value)
{{
    return isfinite(value) ? value : ({real})NAN;
}}
"""
_STEP_FUNCTION = """
static inline void {prefix}{name}(const {real} *input, {real} *output)
{{
{body}}}
"""
_GUARD_MODULUS = (1 << 61) - 31  # a prime


def export_c(model: "Estimator", float_type: str = "double", prefix: str = "") -> str:
    """Return a C99 header with `predict(const float_type *row)`.

    `float_type` is "double" or "float". With a `prefix` such as "rent", the function is
    `rent_predict`, so that one source file can include several models. The header's
    first comment lists the values of a row, and docs/export.md lists the functions.

    Raises NotFittedError before `fit`, and ValueError for anything but one of linreg's
    models or a pipeline that ends in one, or if `float_type` cannot represent it.

    >>> from linreg import LinearRegression
    >>> header = export_c(LinearRegression().fit([1, 2, 3], [3, 5, 7]), "float")
    >>> "float predict(const float *row)" in header
    True
    """
    dialect = CDialect(float_type, prefix)
    description = describe_model(model)
    steps = list(description.steps)
    if description.schema.columns is not None:
        steps.insert(0, Encoding(description.schema))
    input_schema = description.schema
    if isinstance(steps[0], Encoding):
        input_schema = steps[0].schema
    columns = input_schema.get_input_columns()

    comment = f"// A {description.name} from linreg. A row holds, in this order:\n"
    comment += _describe_columns(columns, dialect)
    source = dialect.fill_template(_PREAMBLE, count=len(columns))
    if any([isinstance(step, Encoding) for step in steps]):
        source += dialect.fill_template(ENCODING_HELPERS)
    source += _generate_steps(steps, dialect)
    source += generate_input_encoders(columns, dialect)
    source += generate_interface(steps[-1], dialect)
    if float_type == "float":
        check_float_accuracy(model, steps)
    return comment + _add_include_guard(source)


def _describe_columns(columns: "Sequence[Column]", dialect: CDialect) -> str:
    lines = []
    for j, column in enumerate(columns):
        line = f"//   [{j}] {format_string(column.name)}"
        if column.kind == "date":
            line += ", in days since 1970-01-01 (see encode_date)"
        if isinstance(column, CategoryColumn):
            line += ", as one of these codes (see encode_level):"
            for level, code in zip(column.levels, compute_level_codes(column, dialect)):
                line += f"\n//         {code} for {format_string(level)}"
        lines.append(line + "\n")
    return "".join(lines)


def _generate_steps(steps: "Sequence[PredictionStep]", dialect: CDialect) -> str:
    """Return a function per step, and `apply_steps`, which calls them in order."""
    bodies = []
    for step in steps:
        generate_body = STEP_GENERATORS[step.kind]
        if generate_body is not None:
            bodies.append(generate_body(step, dialect))
    source = ""
    calls = ""
    input_name = "input"
    for index, (body, output_count) in enumerate(bodies):
        name = f"apply_step_{index}"
        source += dialect.fill_template(_STEP_FUNCTION, name=name, body=body)
        output_name = "output"
        if index < len(bodies) - 1:
            output_name = f"features_{index}"
            calls += f"    {dialect.float_type} {output_name}[{output_count}];\n"
        calls += f"    {dialect.prefix}{name}({input_name}, {output_name});\n"
        input_name = output_name
    return source + dialect.fill_template(
        _STEP_FUNCTION, name="apply_steps", body=calls
    )


def _add_include_guard(source: str) -> str:
    """Return `source` in a guard that is named after its hash.

    With a shared name, a second model without a prefix would be silently skipped, and
    its callers would get the first one's predictions.
    """
    name = "LINREG_%X_H" % (int.from_bytes(source.encode(), "big") % _GUARD_MODULUS)
    return f"#ifndef {name}\n#define {name}\n{source}\n#endif\n"
