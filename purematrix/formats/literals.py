"""Parse a numeric literal. A real one is exact, so that 0.1 is one tenth."""

from ..errors import MatrixError
from ..numeric.dyadic import to_float
from ..numeric.rational import make_fraction
from ..runtime import HAS_COMPLEX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry

MAX_DIGITS = 1000
MAX_DECIMAL_EXPONENT = 1000
_MAX_EXPONENT_DIGITS = 9  # a longer exponent is rejected without conversion

_MINUS_SIGNS = "\u2212\u2013"  # the minus sign and the en dash
_FRACTION_SLASH = "\u2044"


def parse_number(text: str) -> "Entry":
    """Return an integer, a decimal, or a quotient of two of those, as a Fraction.

    With an imaginary part, as in 1-2i, 3j or i/2, the result is a complex number.
    Otherwise raises MatrixError, with a message that completes "the text ...".

    >>> parse_number("-1.5e1/4")
    Fraction(-15, 4)
    """
    text = normalize_signs(text)
    if not is_complex_literal(text):
        return _parse_real(text)
    real_text, imaginary_text = split_complex_literal(text)
    return make_complex(_parse_real(real_text or "0"), _parse_imaginary(imaginary_text))


def normalize_signs(text: str) -> str:
    """Replace the typographic minus signs and fraction slash by their ASCII forms."""
    for minus_sign in _MINUS_SIGNS:
        text = text.replace(minus_sign, "-")
    return text.replace(_FRACTION_SLASH, "/")


def is_complex_literal(text: str) -> bool:
    """Return whether `text` contains an imaginary unit."""
    return "i" in text or "j" in text


def split_complex_literal(text: str) -> tuple[str, str]:
    """Return the real term, which can be empty, and the imaginary term."""
    for k in reversed(range(1, len(text))):
        if text[k] in "+-" and text[k - 1] not in "eE":
            if is_complex_literal(text[:k]):
                return text[k:], text[:k]
            return text[:k], text[k:]
    return "", text


def make_complex(real: "Entry", imag: "Entry") -> complex:
    """Round two Fractions to a complex number. Raises as `parse_number` does."""
    if not HAS_COMPLEX:
        raise MatrixError("is complex, and this runtime has no complex numbers")
    try:
        return complex(to_float(real), to_float(imag))
    except MatrixError:
        raise MatrixError("overflows the float range") from None


def _parse_imaginary(text: str) -> "Entry":
    """Return the coefficient of a term such as -i, 2j, 2*i or 3i/4."""
    numerator, slash, denominator = text.partition("/")
    if is_complex_literal(denominator):
        _parse_real(text.rstrip("*ij"))  # other text is a more specific error
        raise MatrixError("is ambiguous; write the unit before the slash, as in 3i/4")
    if _strip_sign(numerator) == "i":
        coefficient = numerator.replace("i", "1")
    elif numerator.endswith("*i"):
        coefficient = numerator[:-2]
    elif numerator[-1] in "ij":
        coefficient = numerator[:-1]
    else:
        raise MatrixError("is not a number")
    return _parse_real(coefficient + slash + denominator)


def _parse_real(text: str) -> "Entry":
    numerator, slash, denominator = text.partition("/")
    value = parse_decimal(numerator)
    if not slash:
        return value
    divisor = parse_decimal(denominator)
    if not divisor:
        raise MatrixError("divides by zero")
    return value / divisor


def _strip_sign(text: str) -> str:
    return text[1:] if text[:1] in ("+", "-") else text


def parse_decimal(text: str) -> "Entry":
    """Return an integer or a decimal as a Fraction. Raises as `parse_number` does."""
    mantissa, marker, exponent = text.lower().partition("e")
    if not marker:
        exponent = "0"
    integer_part, _, fractional_part = _strip_sign(mantissa).partition(".")
    digits = integer_part + fractional_part
    exponent_digits = _strip_sign(exponent)
    if not (digits and exponent_digits) or (digits + exponent_digits).strip(
        "0123456789"
    ):
        hint = "; the printed matrix was abbreviated" if text == "..." else ""
        raise MatrixError("is not a number" + hint)
    if len(digits) > MAX_DIGITS:
        raise MatrixError(f"exceeds the limit of {MAX_DIGITS} digits")
    is_too_long = len(exponent_digits) > _MAX_EXPONENT_DIGITS
    if is_too_long or int(exponent_digits) > MAX_DECIMAL_EXPONENT:
        raise MatrixError(f"has an exponent above the limit of {MAX_DECIMAL_EXPONENT}")
    numerator = -int(digits) if mantissa[0] == "-" else int(digits)
    power = int(exponent) - len(fractional_part)
    return make_fraction(numerator * 10 ** max(power, 0), 10 ** max(-power, 0))
