"""The C source of each prediction step: a function body from `input` to `output`."""

from .c_encoding import generate_encoding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .._typing import Unchecked
    from ..models.multinomial import MultinomialDecision
    from ..predictors import LinearPredictor
    from ..preprocessing.scaling import Standardization
    from ..solvers.multi_target import MultiLinearPredictor
    from ..solvers.polynomial_predictor import PolynomialPredictor
    from .c_dialect import CDialect

    # The statements, and the length of `output`.
    StepBody = tuple[str, int]

_STANDARDIZATION = """\
    for (int j = 0; j < {count}; j++) {{
        output[j] = (input[j] - centers[j] - corrections[j]) / scales[j];
    }}
"""
_POLYNOMIAL_BASIS = """\
    const {real} t = ({offset}) * {scale};
    {real} basis[{degree}] = {{{first_term}}};
    for (int j = 1; j < {degree}; j++) {{
        basis[j] = basis[j - 1] * t;
    }}
"""
_LINEAR_PREDICTORS = """\
    for (int i = 0; i < {output_count}; i++) {{
        {real} value = levels[i];
        for (int j = 0; j < {feature_count}; j++) {{
            const int index = i * {feature_count} + j;
            value += coefficients[index] * ({features}[j] - centers[index]);
        }}
        output[i] = {prefix}require_finite(value);
    }}
"""


def _generate_standardization(
    step: "Standardization", dialect: "CDialect"
) -> "StepBody":
    centers = []
    corrections = []
    for center, correction in zip(step.centers, step.corrections):
        nearest, remainder = dialect.split_offset(center)
        centers.append(nearest)
        corrections.append(dialect.flush_to_zero(correction + remainder))
    body = dialect.declare_array("centers", centers)
    body += dialect.declare_array("corrections", corrections)
    body += dialect.declare_array("scales", step.scales)
    body += dialect.fill_template(_STANDARDIZATION, count=len(centers))
    return body, len(centers)


def _generate_predictors(
    predictors: "Sequence[LinearPredictor]", features: str, dialect: "CDialect"
) -> str:
    """Return statements that evaluate `predictors` on the array called `features`."""
    levels = []
    centers = []
    coefficients: list[float] = []
    for predictor in predictors:
        level = predictor.level
        for center, coefficient in zip(predictor.center, predictor.coefficients):
            nearest, remainder = dialect.split_offset(center)
            centers.append(nearest)
            level -= coefficient * remainder
        levels.append(dialect.flush_to_zero(level))
        coefficients += predictor.coefficients
    body = dialect.declare_array("levels", levels)
    body += dialect.declare_array("centers", centers)
    body += dialect.declare_array("coefficients", coefficients)
    return body + dialect.fill_template(
        _LINEAR_PREDICTORS,
        output_count=len(predictors),
        feature_count=len(predictors[0].coefficients),
        features=features,
    )


def _generate_linear(step: "LinearPredictor", dialect: "CDialect") -> "StepBody":
    return _generate_predictors([step], "input", dialect), 1


def _generate_multi_linear(
    step: "MultiLinearPredictor | MultinomialDecision", dialect: "CDialect"
) -> "StepBody":
    body = _generate_predictors(step.predictors, "input", dialect)
    return body, len(step.predictors)


def _generate_polynomial(
    step: "PolynomialPredictor", dialect: "CDialect"
) -> "StepBody":
    scale = dialect.format_number(step.scale)
    basis = dialect.fill_template(
        _POLYNOMIAL_BASIS,
        scale=scale,
        offset=dialect.format_difference("input[0]", step.origin),
        first_term="t" if step.has_intercept else f"input[0] * {scale}",
        degree=len(step.coefficients),
    )
    return basis + _generate_predictors([step], "basis", dialect), 1


# None marks a last step that consists only of the functions in c_interface.py.
STEP_GENERATORS: "dict[str, Callable[[Unchecked, CDialect], StepBody] | None]" = {
    "encoding": generate_encoding,
    "standardization": _generate_standardization,
    "linear": _generate_linear,
    "multi_linear": _generate_multi_linear,
    "polynomial": _generate_polynomial,
    "binary_decision": None,
    "multinomial_decision": _generate_multi_linear,
    "exponential": None,
}
