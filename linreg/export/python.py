"""A fitted model as Python source with no imports."""

from ..preprocessing.term_transformer import Encoding
from .description import describe_model
from .python_encoding import generate_encoder, generate_helpers
from .python_literals import format_literal
from .python_steps import STEP_GENERATORS, get_function_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Estimator
    from .description import ModelDescription

_RECORD_LOOKUP = """\
    if isinstance(row, dict):
        row = {expression}
"""
_LENGTH_CHECK = """\
    if len(row) != {count}:
        raise ValueError("expected a row of {count} values")
"""


def export_python(model: "Estimator") -> str:
    """Return the source of `predict(row)`, which equals `model.predict([row])[0]`.

    If the features have names, `row` can be a dict. A classifier also gets
    `probability(row)`, and a model with typed columns gets `encode(cells)`. Raises
    NotFittedError before `fit`, and ValueError for anything but one of linreg's models
    or a pipeline that ends in one.

    >>> from linreg import LinearRegression
    >>> namespace = {}
    >>> exec(export_python(LinearRegression().fit([1, 2, 3], [3, 5, 7])), namespace)
    >>> namespace["predict"]([4])
    9.0
    """
    return _generate_module(describe_model(model))


def _generate_module(description: "ModelDescription") -> str:
    schema = description.schema
    function_name = get_function_name(description.steps[-1])
    parts = [f"# A {description.name} from linreg. A row holds, in this order:\n"]
    for index, label in enumerate(schema.get_feature_labels()):
        parts.append(f"#   [{index}] {format_literal(label)}\n")
    parts.append(f"def {function_name}(row):\n")

    encoders = []
    if schema.columns is not None:
        encoders.append(generate_encoder(schema, "encode"))
        parts.append(_RECORD_LOOKUP.format(expression="encode(row)"))
    elif schema.feature_names:
        lookup = f"[row[name] for name in {format_literal(schema.feature_names)}]"
        parts.append(_RECORD_LOOKUP.format(expression=lookup))
    parts.append(_LENGTH_CHECK.format(count=schema.feature_count))

    for index, step in enumerate(description.steps):
        if isinstance(step, Encoding):
            encoders.append(generate_encoder(step.schema, f"encode_step_{index}"))
            parts.append(f"    row = encode_step_{index}(row)\n")
        else:
            parts.append(STEP_GENERATORS[step.kind](step))
    encoder_source = "".join(encoders)
    return "".join(parts) + encoder_source + generate_helpers(encoder_source)
