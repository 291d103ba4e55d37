"""The prediction function of a polynomial in one variable."""

from math import frexp, ldexp

from purematrix.runtime import MAX_EXPONENT

from ..moments.polynomial import scale_polynomial_basis, shift_polynomial_basis
from ..predictors import LinearPredictor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Rows
    from ..moments.moments import Moments


class PolynomialPredictor(LinearPredictor):
    """A linear predictor in the powers t, t^2, ... of t = (x - origin) * scale.

    `scale` is 2**scale_exponent, which keeps the powers within the float range. Without
    an intercept the basis is u, u t, u t^2, ... for u = x * scale, which is zero at
    x = 0. `raw_terms` has the same polynomial in 1, x, x^2, ..., for reporting: a pair
    (m, e) for each coefficient m * 2**e, which can be outside the float range.
    """

    kind = "polynomial"

    def __init__(
        self,
        shifted: LinearPredictor,
        raw_terms: "Sequence[tuple[float, int]]",
        origin: float,
        scale_exponent: int,
        *,
        has_intercept: bool,
    ) -> None:
        super().__init__(
            shifted.center, shifted.coefficients, shifted.level, shifted.intercept
        )
        self.raw_terms = tuple(raw_terms)
        self.origin = origin
        self.scale_exponent = scale_exponent
        self.scale = ldexp(1.0, scale_exponent)
        self.has_intercept = has_intercept

    @property
    def intercept(self) -> float:
        return self._get_raw_coefficient(0)

    def get_raw_coefficients(self) -> list[float]:
        return list(map(self._get_raw_coefficient, range(1, len(self.raw_terms))))

    def _get_raw_coefficient(self, power: int) -> float:
        value, exponent = self.raw_terms[power]
        if not exponent:
            return value
        if not 2 - MAX_EXPONENT < frexp(value)[1] + exponent <= MAX_EXPONENT:
            raise ValueError(
                f"the coefficient of x^{power} is outside the float range, although "
                "predict works; rescale x to read the coefficients"
            )
        return ldexp(value, exponent)

    def name_basis(self, names: list[str]) -> list[str]:
        first_factor = names[0]
        offset = f"({names[0]} - {repr(self.origin)})"
        if self.scale_exponent:
            first_factor += f" * 2**{self.scale_exponent}"
            offset = f"({offset} * 2**{self.scale_exponent})"
        powers = range(len(self.coefficients))
        if self.has_intercept:
            return [f"{offset}**{k + 1}" for k in powers]
        return [f"{first_factor} * {offset}**{k}" for k in powers]

    def expand_rows(self, rows: "Rows") -> "Rows":
        # Unlike float(x), a multiplication by a float rejects text.
        scale = self.scale
        offsets = [(x - self.origin) * scale for (x,) in rows]
        powers = [offsets if self.has_intercept else [x * scale for (x,) in rows]]
        while len(powers) < len(self.coefficients):
            powers.append([power * t for power, t in zip(powers[-1], offsets)])
        return list(zip(*powers))

    def expand_moments(self, moments: "Moments") -> "Moments":
        shifted = shift_polynomial_basis(
            moments, self.origin, has_intercept=self.has_intercept
        )
        return scale_polynomial_basis(shifted, self.scale_exponent)
