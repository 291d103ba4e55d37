"""The Python source of each prediction step. The variable `row` links them."""

from .python_literals import format_literal, format_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import Unchecked
    from ..models.logistic import BinaryDecision
    from ..models.multinomial import MultinomialDecision
    from ..predictors import LinearPredictor, PredictionStep
    from ..preprocessing.scaling import Standardization
    from ..solvers.multi_target import MultiLinearPredictor
    from ..solvers.polynomial_predictor import PolynomialPredictor

_STANDARDIZATION = """\
    scaling = {parameters}
    pairs = zip(row, scaling)
    row = [(x - center - shift) / scale for x, (center, shift, scale) in pairs]
"""
_POLYNOMIAL_BASIS = """\
    t = (row[0] - {origin}) * {scale}
    row = [{first_term}]
    while len(row) < {degree}:
        row.append(row[-1] * t)
"""
_LINEAR_PREDICTOR = """\
    terms = {terms}
    value = {level}
    for x, (center, coefficient) in zip(row, terms):
        value += coefficient * (x - center)
    return value
"""
_MULTI_LINEAR_PREDICTOR = """\
    predictors = {predictors}
    values = []
    for value, centers, coefficients in predictors:
        for x, center, coefficient in zip(row, centers, coefficients):
            value += coefficient * (x - center)
        values.append(value)
    return values
"""
_BINARY_DECISION = '''

def probability(row):
    """Return the probability of the second label in `predict`."""
    score = log_odds(row)
    odds = 2.718281828459045 ** -abs(score)
    return (1 if score > 0 else odds) / (1 + odds)


def predict(row):
    return {classes}[1 if log_odds(row) > 0 else 0]
'''
_MULTINOMIAL_DECISION = '''

def probability(row):
    """Return the probability of each label in `predict`."""
    scores = [0.0] + log_odds(row)
    odds = [2.718281828459045 ** (score - max(scores)) for score in scores]
    return [x / sum(odds) for x in odds]


def predict(row):
    scores = [0.0] + log_odds(row)
    return {classes}[scores.index(max(scores))]
'''
_EXPONENTIAL = """

def predict(row):
    return 2.718281828459045 ** log_mean(row)
"""
_FUNCTION_NAMES = {
    "binary_decision": "log_odds",
    "multinomial_decision": "log_odds",
    "exponential": "log_mean",
}


def get_function_name(last_step: "PredictionStep") -> str:
    """Return the name of the first function, which the steps' source continues."""
    return _FUNCTION_NAMES.get(last_step.kind, "predict")


def _generate_standardization(step: "Standardization") -> str:
    parameters = zip(step.centers, step.corrections, step.scales)
    return _STANDARDIZATION.format(parameters=format_table(parameters))


def _generate_linear(step: "LinearPredictor") -> str:
    terms = format_table(zip(step.center, step.coefficients))
    return _LINEAR_PREDICTOR.format(terms=terms, level=format_literal(step.level))


def _generate_multi_linear(step: "MultiLinearPredictor | MultinomialDecision") -> str:
    predictors = [
        (predictor.level, list(predictor.center), list(predictor.coefficients))
        for predictor in step.predictors
    ]
    return _MULTI_LINEAR_PREDICTOR.format(predictors=format_table(predictors))


def _generate_polynomial(step: "PolynomialPredictor") -> str:
    scale = format_literal(step.scale)
    basis = _POLYNOMIAL_BASIS.format(
        scale=scale,
        origin=format_literal(step.origin),
        first_term="t" if step.has_intercept else f"row[0] * {scale}",
        degree=len(step.coefficients),
    )
    return basis + _generate_linear(step)


def _generate_binary_decision(step: "BinaryDecision") -> str:
    return _BINARY_DECISION.format(classes=format_literal(step.classes))


def _generate_multinomial_decision(step: "MultinomialDecision") -> str:
    decision = _MULTINOMIAL_DECISION.format(classes=format_literal(step.classes))
    return _generate_multi_linear(step) + decision


STEP_GENERATORS: "dict[str, Callable[[Unchecked], str]]" = {
    "standardization": _generate_standardization,
    "linear": _generate_linear,
    "multi_linear": _generate_multi_linear,
    "polynomial": _generate_polynomial,
    "binary_decision": _generate_binary_decision,
    "multinomial_decision": _generate_multinomial_decision,
    "exponential": lambda step: _EXPONENTIAL,
}
