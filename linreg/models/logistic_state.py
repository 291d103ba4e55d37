"""The saved form of LogisticRegression. docs/format.md describes it."""

from ..solvers.irls import IrlsSolution
from ..state import (
    read_moments,
    read_predictor,
    read_result,
    write_moments,
    write_result,
    write_scalar,
)
from ..validation import fields
from ..validation.fields import match_list, match_type, read_field
from .multipass_state import read_fit, write_fit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Json, Label
    from ..solvers.multinomial import MultinomialSolution


def write_logistic(
    solution: "IrlsSolution | MultinomialSolution",
    classes: "list[Label]",
    class_weights: list[float],
) -> "dict[str, Json]":
    """Return the fitted state as JSON values."""
    evidence = {
        "count": solution.row_count,
        "loss": solution.total_loss,
        "class_weights": class_weights,
    }
    if isinstance(solution, IrlsSolution):
        state = write_fit(solution.result, solution.working_moments, evidence)
    else:
        state = {
            "lines": list(map(write_result, solution.results)),
            "moments": [pair and write_moments(pair) for pair in solution.pair_moments],
            "evidence": evidence,
        }
    state["classes"] = [write_scalar(label, "a class label") for label in classes]
    return state


def read_logistic(
    state: "Json", feature_count: int
) -> "tuple[IrlsSolution | MultinomialSolution, list[Label], list[float]]":
    """Return the arguments of `write_logistic`."""
    classes = read_field(state, "classes", _is_class_list)
    evidence = read_field(state, "evidence", match_type(dict))
    loss = read_field(evidence, "loss", fields.is_nonnegative)
    row_count = read_field(evidence, "count", fields.match_integer(2))
    is_weight_list = match_list(fields.is_positive, len(classes))
    class_weights = read_field(evidence, "class_weights", is_weight_list)
    if len(classes) == 2:
        result, moments, _ = read_fit(state, feature_count)
        return IrlsSolution(result, moments, loss, row_count), classes, class_weights

    from ..solvers.multinomial import MultinomialSolution

    is_object = match_type(dict)
    lines = read_field(state, "lines", match_list(is_object, len(classes) - 1))
    results = [read_result(line, read_predictor(line, feature_count)) for line in lines]
    pair_count = len(classes) * (len(classes) - 1) // 2
    is_pair_list = match_list(fields.match_optional(is_object), pair_count)
    pairs = read_field(state, "moments", lambda x: is_pair_list(x) and any(x))
    pair_moments = [
        None if pair is None else read_moments(pair, feature_count) for pair in pairs
    ]
    solution = MultinomialSolution(results, pair_moments, loss, row_count)
    return solution, classes, class_weights


def _is_class_list(value: "Json") -> bool:
    is_label_list = match_list(match_type(str, int, float, bool))
    return is_label_list(value) and len(set(value)) == len(value) >= 2
