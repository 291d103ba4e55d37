"""The log loss of two classes."""

from math import exp, log

from purematrix import ConvergenceError
from purematrix.runtime import EPS, log1p

from .base import Loss, find_zero_gains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector

# A row with a larger margin has a working weight below eps^4, which counts as 0.
MAX_MARGIN = -4 * log(EPS)
# A floor under the probability of the true class keeps the working target finite.
MIN_PROBABILITY: float = EPS**0.5


class LogisticLoss(Loss):
    """log(1 + exp(-y z)) for targets y of -1 and 1. The product y z is the *margin*."""

    def compute_losses(self, targets: "Vector", scores: "Vector") -> list[float]:
        margins = _compute_margins(targets, scores)
        return [log1p(exp(-m)) if m > 0 else log1p(exp(m)) - m for m in margins]

    def compute_working_values(
        self, targets: "Vector", scores: "Vector"
    ) -> tuple[list[float], list[float]]:
        working_targets = []
        working_weights = []
        for target, score in zip(targets, scores):
            margin = target * score
            error_probability = 1 / (1 + exp(margin)) if margin < MAX_MARGIN else 0.0
            probability = 1 - error_probability
            if probability < MIN_PROBABILITY:
                probability = MIN_PROBABILITY
            working_targets.append(score + target / probability)
            working_weights.append(probability * error_probability)
        return working_targets, working_weights

    def find_stationary_rows(
        self, targets: "Vector", scores: "Vector", new_scores: "Vector"
    ) -> "list[int] | None":
        if min(_compute_margins(targets, new_scores)) > 0:
            return []  # scaling up these scores improves every row
        gains = [y * (new - old) for y, old, new in zip(targets, scores, new_scores)]
        return find_zero_gains(gains)

    def make_unbounded_error(self) -> ConvergenceError:
        return ConvergenceError(
            "the classes are completely or partly separable, "
            "so the coefficients are unbounded",
            "alpha",
            "use a penalty, such as alpha=1",
        )


def compute_sigmoid(score: float) -> float:
    """Return 1 / (1 + exp(-score)) without overflow.

    >>> compute_sigmoid(0), compute_sigmoid(-1e9)
    (0.5, 0.0)
    """
    if score > 0:
        return 1 / (1 + exp(-score))
    odds = exp(score)
    return odds / (1 + odds)


def _compute_margins(targets: "Vector", scores: "Vector") -> list[float]:
    return [target * score for target, score in zip(targets, scores)]
