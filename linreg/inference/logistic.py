"""Inference for logistic regression, with the definitions of statsmodels' Logit."""

from math import log

from .multipass import create_summary, set_normal_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Label, Vector
    from ..data.schema import Schema
    from ..solvers.irls import IrlsSolution
    from .summary import Summary


def summarize_logistic(
    solution: "IrlsSolution",
    schema: "Schema",
    classes: "Sequence[Label]",
    class_weights: "Vector",
) -> "Summary":
    """Return the summary. `class_weights` has the total weight of each class."""
    result = solution.result
    summary = create_summary(
        result, solution.working_moments, schema, solution.row_count
    )
    summary.notes.insert(
        0, f"The coefficients are log odds of {classes[1]!r} against {classes[0]!r}."
    )
    summary.pseudo_r2 = compute_pseudo_r2(solution.total_loss, class_weights)
    summary.set_odds_ratios()
    if result.alpha:
        summary.mark_unavailable("the model is penalized")
        return summary
    set_normal_tests(summary, schema)
    summary.set_likelihood(-solution.total_loss)
    return summary


def compute_pseudo_r2(total_loss: float, class_weights: "Vector") -> float:
    """Return McFadden's pseudo R², against a model that has only intercepts."""
    total_weight = sum(class_weights)
    null_loss = -sum([w * log(w / total_weight) for w in class_weights])
    return 1 - total_loss / null_loss
