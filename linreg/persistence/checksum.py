"""A checksum of JSON values and their positions. docs/format.md specifies it.

It is computed from the parsed values, so it survives reformatting and reordered keys.
Text and signs are hashed exactly. Magnitudes are summed as logarithms, with a bound on
the rounding error, so that a board with 32-bit floats can verify them.
"""

from math import isfinite, log

from purematrix.runtime import EPS

from ..validation.values import MAX_INT_MAGNITUDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Json

_MODULUS = 2**31 - 19  # a prime
_MULTIPLIER = 1_327_217_873  # _MODULUS / golden ratio, which spreads adjacent indices
_FIXED_POINT_UNIT = 2**48
_LOG_ROUNDING = 16 * EPS  # of parsing a number and taking its logarithm, with a margin


def compute_checksum(value: "Json", position: int = 1) -> list[int]:
    """Return [hash, sum over the numbers, rounding of that sum].

    `position` is the hash of the keys and indices that lead to `value`.
    """
    if isinstance(value, (dict, list)):
        totals = [0, 0, 0]
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            offset = _hash_text(key) if isinstance(key, str) else key
            parts = compute_checksum(item, (position + offset) * _MULTIPLIER % _MODULUS)
            totals = [total + part for total, part in zip(totals, parts)]
        totals[0] %= _MODULUS
        return totals
    if type(value) not in (int, float):
        return [position * _hash_text(str(value)), 0, 0]
    if value == 0:
        return [position * _hash_text("0"), 0, 0]
    sign = "-" if value < 0 else "+"
    term, rounding = compute_log_term(value)
    weight = _MODULUS + position  # from 1 to 2, in units of _MODULUS
    return [position * _hash_text(sign), term * weight // _MODULUS, 2 * rounding]


def compute_log_term(number: float, offset: int = 0) -> tuple[int, int]:
    """Return log |number| + offset and a bound on its error, both in fixed point."""
    term = log(abs(number)) + offset  # on a board, infinite for a huge int too
    is_huge_int = type(number) is int and abs(number) >= MAX_INT_MAGNITUDE
    if is_huge_int or not isfinite(term):
        raise ValueError("it contains a number outside the float range")
    rounding = _LOG_ROUNDING * (1 + abs(term))
    return int(term * _FIXED_POINT_UNIT), int(rounding * _FIXED_POINT_UNIT) + 1


def _hash_text(text: str) -> int:
    return int.from_bytes(text.encode(), "big") % _MODULUS
