"""Partial derivatives by central differences, with a step selected per parameter.

For a step h, let d1 = |f(p+h) - f(p-h)| / 2 and d2 = |f(p+h) - 2 f(p) + f(p-h)|
be norms over all rows. The derivative has a relative rounding error of noise / d1,
which falls as 1 / h, and a relative truncation error near (d2 / d1)^2, which grows as
h^2. The search for h balances the two. It uses the effect of a parameter and not its
magnitude, so a parameter can be 0, a timestamp, or in any unit.

Cost: two evaluations of f per parameter, if the previous step is still suitable.
"""

from math import isfinite, sqrt

from purematrix.kernels import norm
from purematrix.runtime import EPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import Vector

    # From parameters to one prediction per row, or to None outside the domain of f.
    Predict = Callable[[Vector], "Vector | None"]

# The errors EPS / h and h^2 are equal at this step, for a function of unit scale.
_UNIT_STEP: float = EPS ** (1 / 3)
# A step within this factor of the optimum loses about one digit at most.
_STEP_TOLERANCE = 4
# A trial without a usable difference changes the step by a factor of 1 / _UNIT_STEP.
_MAX_STEP_TRIALS = 16
# The coefficients 1, -2, 1 of a second difference amplify the noise by up to 4.
_SECOND_DIFFERENCE_GAIN = 4


class PartialDerivative:
    """One column of the Jacobian, from the first and second differences over `step`.

    The column is `norm` times the unit vector `direction`. `nonlinearity` is the norm
    of the second derivative divided by `norm`. The column counts as zero if its
    difference does not exceed `noise`, or if its norm overflows.
    """

    def __init__(
        self, step: float, first: "Vector", second: "Vector", noise: float
    ) -> None:
        self.step = step
        self.change = norm(first)
        self.curvature = max(norm(second) - _SECOND_DIFFERENCE_GAIN * noise, 0.0)
        if self.change <= noise or not isfinite(self.change / step):
            self.norm = self.nonlinearity = 0.0
            self.direction = [0.0] * len(first)
            return
        self.direction = [difference / self.change for difference in first]
        self.norm = self.change / step
        self.nonlinearity = self.curvature / self.change / step

    def estimate_error(self, noise: float) -> float:
        """Return the relative error of the column; infinity if it counts as zero."""
        if not self.norm:
            return float("inf")
        ratio = self.curvature / self.change
        return noise / self.change + ratio * ratio

    def propose_step(self, noise: float, target_error: float) -> float:
        """Return the step with a rounding error of `target_error`, or the optimum."""
        if not self.norm:
            if self.curvature:
                return self.step * _UNIT_STEP
            return max(self.step / _UNIT_STEP, _UNIT_STEP)
        rounding_error = noise / self.change
        factor = rounding_error / target_error
        if self.curvature:
            ratio = self.change / self.curvature
            factor = min(factor, (rounding_error * ratio * ratio) ** (1 / 3))
        return self.step * factor


class DifferenceStencil:
    """Differences of `predict` around `parameters`, where its value is `predictions`.

    `noise` is the norm of the rounding errors in the predictions, and `precision` is
    the machine epsilon of their type.
    """

    def __init__(
        self,
        predict: "Predict",
        parameters: "Vector",
        predictions: "Vector",
        noise: float,
        precision: float,
    ) -> None:
        self._predict = predict
        self._parameters = parameters
        self._predictions = predictions
        self._noise = noise
        self._precision = precision

    def compute_derivative(self, index: int, step: float) -> PartialDerivative:
        """Return the derivative by parameter `index`; the search starts at `step`.

        A `step` of 0 selects a default. The result is zero if no step has an effect.
        """
        magnitude = abs(self._parameters[index])
        min_step = 2 * self._precision * magnitude  # a smaller one can round to 0
        if not step:
            step = self._precision ** (1 / 3) * magnitude or _UNIT_STEP
        target_error = self._precision ** (2 / 3)
        zeros = [0.0] * len(self._predictions)
        best = PartialDerivative(0.0, zeros, zeros, self._noise)
        lower_bound = 0.0
        upper_bound = float("inf")
        for _ in range(_MAX_STEP_TRIALS):
            step = max(step, min_step)
            trial = self._compute_differences(index, step)
            proposal = step * _UNIT_STEP
            if trial:
                proposal = trial.propose_step(self._noise, target_error)
                if step / _STEP_TOLERANCE <= proposal <= step * _STEP_TOLERANCE:
                    return trial
                if trial.estimate_error(self._noise) < best.estimate_error(self._noise):
                    best = trial
            if proposal > step:
                lower_bound = step
            else:
                upper_bound = step
            if upper_bound <= _STEP_TOLERANCE * max(lower_bound, min_step):
                break
            step = proposal
            if not lower_bound < step < upper_bound:
                step = sqrt(lower_bound) * sqrt(upper_bound)
        return best

    def _compute_differences(
        self, index: int, step: float
    ) -> "PartialDerivative | None":
        """Return the derivative for one step, or None if f is undefined there."""
        value = self._parameters[index]
        step = (abs(value) + step) - abs(value)  # now value +- step is exact
        center = self._predictions
        above = self._predict_shifted(index, step)
        below = self._predict_shifted(index, -step)
        if above and below:
            first = [(a - b) / 2 for a, b in zip(above, below)]
            second = [(a - c) + (b - c) for a, b, c in zip(above, below, center)]
            return PartialDerivative(step, first, second, self._noise)

        # At a boundary of the domain, use the one-sided formula of the same order.
        near = above or below
        sign = 1 if above else -1
        far = near and self._predict_shifted(index, 2 * sign * step)
        if not (near and far):
            return None
        second = [(f - n) - (n - c) for f, n, c in zip(far, near, center)]
        first = [sign * (n - c - s / 2) for n, c, s in zip(near, center, second)]
        return PartialDerivative(step, first, second, self._noise)

    def _predict_shifted(self, index: int, shift: float) -> "Vector | None":
        parameters = list(self._parameters)
        parameters[index] += shift
        return self._predict(parameters)
