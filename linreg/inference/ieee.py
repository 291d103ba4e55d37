"""Operations that give infinity or NaN, as in IEEE 754, where Python would raise."""

from math import exp

NAN = float("nan")


def divide_ieee(numerator: float, denominator: float) -> float:
    """Divide; for a zero `denominator` return infinity or NaN."""
    if denominator:
        return numerator / denominator
    return numerator * float("inf")


def exponentiate_ieee(x: float) -> float:
    """Return exp(x), or infinity if that overflows."""
    try:
        return exp(x)
    except (OverflowError, ValueError):  # MicroPython raises the second
        return float("inf")
