"""The Poisson loss with a logarithmic link: the mean of a row is exp(score)."""

from math import exp, log

from purematrix import ConvergenceError
from purematrix.runtime import EPS, MAX_EXPONENT

from .base import Loss, find_zero_gains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector

# Above this score, the mean is within a factor of 2 of overflow.
MAX_SCORE = (MAX_EXPONENT - 1) * log(2)
# A floor under working weight / target keeps the working target finite.
_MIN_RELATIVE_WEIGHT: float = EPS**0.5


class PoissonLoss(Loss):
    """Half the deviance, y log(y / mean) - y + mean, for targets y >= 0."""

    def compute_initial_scores(self, targets: "Vector") -> list[float]:
        """Return log(y), with y moved halfway to its mean, which must be positive."""
        mean = sum([y / len(targets) for y in targets])
        return [log(y / 2 + mean / 2) for y in targets]

    def compute_losses(self, targets: "Vector", scores: "Vector") -> list[float]:
        return list(map(_compute_half_deviance, targets, scores))

    def compute_working_values(
        self, targets: "Vector", scores: "Vector"
    ) -> tuple[list[float], list[float]]:
        working_targets = []
        working_weights = []
        for target, score in zip(targets, scores):
            mean = exp(score)
            weight = max(mean, _MIN_RELATIVE_WEIGHT * target)
            step = (target - mean) / weight if weight else 0.0
            working_targets.append(score + step)
            working_weights.append(weight)
        return working_targets, working_weights

    def find_stationary_rows(
        self, targets: "Vector", scores: "Vector", new_scores: "Vector"
    ) -> "list[int] | None":
        # Only a zero count has a loss that decreases without end, as its score falls.
        rows = zip(targets, scores, new_scores)
        gains = [-abs(new - old) if y else old - new for y, old, new in rows]
        return find_zero_gains(gains)

    def make_unbounded_error(self) -> ConvergenceError:
        return ConvergenceError(
            "the features separate rows with y = 0 from the others, as in a level "
            "whose counts are all 0, so the coefficients are unbounded",
            "alpha",
            "use a penalty, such as alpha=0.01",
        )


def _compute_half_deviance(target: float, score: float) -> float:
    if score > MAX_SCORE:
        return float("inf")
    mean = exp(score)
    if not target:
        return mean
    log_ratio = score - log(target)
    if abs(log_ratio) > 1:
        return mean - target - target * log_ratio
    # Both terms use the same rounded ratio, so its error cancels near a ratio of 1.
    ratio = mean / target
    return target * (ratio - 1 - log(ratio))
