"""The interface of a loss that Newton's method minimizes.

A loss is a function of a row's target y and its score z, the value of the linear
predictor. For a Newton step, IRLS needs the *working weight* w = loss''(z) and the
*working target* z - loss'(z) / w.
"""

from purematrix import ConvergenceError
from purematrix.runtime import EPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector

# A change below this fraction of the largest gain counts as none. It leaves a third of
# the digits for the rounding error of an ill-conditioned step.
_GAIN_TOLERANCE: float = EPS**0.67
# Along an unbounded direction, each Newton step moves the scores by about 1.
_MIN_UNBOUNDED_STEP = 0.5


class Loss:
    """The interface that `solve_irls` needs. All arguments have one value per row."""

    def compute_initial_scores(self, targets: "Vector") -> list[float]:
        """Return the scores of the first step. No predictor needs to produce them."""
        return [0.0] * len(targets)

    def compute_losses(self, targets: "Vector", scores: "Vector") -> list[float]:
        """Return the loss of each row."""
        raise NotImplementedError

    def compute_working_values(
        self, targets: "Vector", scores: "Vector"
    ) -> tuple[list[float], list[float]]:
        """Return the working targets and the working weights."""
        raise NotImplementedError

    def find_stationary_rows(
        self, targets: "Vector", scores: "Vector", new_scores: "Vector"
    ) -> "list[int] | None":
        """Return the rows that a step leaves unchanged, if it improves all others.

        Return None unless the improvement could continue without end.
        """
        return None

    def make_unbounded_error(self) -> ConvergenceError:
        """Return the error for data on which the loss has no minimum."""
        return ConvergenceError("the loss has no minimum", "alpha", "use a penalty")


def find_zero_gains(gains: "Vector") -> "list[int] | None":
    """Return the indices of the zeros in `gains`, if the others are positive.

    A gain is the change of a score in a direction in which its loss decreases without
    end. Returns None if a gain is negative, or if all are small.

    >>> find_zero_gains([1.0, 0.0, 2.0]), find_zero_gains([1.0, -0.1])
    ([1], None)
    """
    largest = max(gains)
    tolerance = _GAIN_TOLERANCE * largest
    if largest <= _MIN_UNBOUNDED_STEP or min(gains) < -tolerance:
        return None
    return [i for i, gain in enumerate(gains) if gain <= tolerance]
