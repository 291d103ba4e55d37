"""The float type, identifiers and literals of a C header. Text cannot become code."""

from math import ldexp

from purematrix.kernels import bit_length, split

from ..errors import ParameterError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# The suffix of literals and of math.h's functions, the bits in the mantissa, and the
# range of e for which every magnitude in [2**(e - 1), 2**e) is a normal number.
_FLOAT_FORMATS = {"float": ("f", 24, -125, 127), "double": ("", 53, -1021, 1023)}
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_IDENTIFIER_CHARACTERS = _LETTERS + "0123456789_"
_NUMBERS_PER_LINE = 3
_INDENT = "    "


class CDialect:
    """Formats source for one `float_type`, with a `prefix` on every identifier."""

    def __init__(self, float_type: str, prefix: str) -> None:
        if float_type not in ("double", "float"):
            raise ParameterError(
                "float_type", f"must be 'double' or 'float', got {float_type!r}"
            )
        if not isinstance(prefix, str) or not _is_identifier(prefix or "empty"):
            raise ParameterError(
                "prefix",
                "must be an ASCII letter followed by letters, digits and underscores, "
                f"got {prefix!r}",
            )
        if prefix and not prefix.endswith("_"):
            prefix += "_"
        self.float_type = float_type
        self.prefix = prefix
        float_format = _FLOAT_FORMATS[float_type]
        self.suffix, self._precision, self._min_exponent, self._max_exponent = (
            float_format
        )

    def fill_template(self, template: str, **fields: object) -> str:
        """Return `template` formatted with `fields` and the dialect's own.

        Those are `real` for the type, `f` for its suffix, `prefix` and `PREFIX`.
        """
        return template.format(
            real=self.float_type,
            f=self.suffix,
            prefix=self.prefix,
            PREFIX=self.prefix.upper(),
            **fields,
        )

    def format_number(self, value: float) -> str:
        """Return the literal of `value`. Raises ValueError if it is out of range."""
        if not self._min_exponent <= _compute_exponent(value) <= self._max_exponent:
            raise ParameterError(
                "float_type",
                f"{self.float_type!r} has too small a range for the model's constant "
                f"{value}; use 'double', or rescale the data",
            )
        if isinstance(value, int):
            return f"{value}.0{self.suffix}"
        return repr(value) + self.suffix

    def flush_to_zero(self, addend: float) -> float:
        """Return `addend`, or 0 if it underflows, which is harmless in a sum."""
        return 0.0 if _compute_exponent(addend) < self._min_exponent else addend

    def split_offset(self, offset: float) -> tuple[float, float]:
        """Return the nearest value of the float type, and the rest of `offset`.

        Subtracting both keeps the precision of an input that is close to `offset`.
        """
        offset = self.flush_to_zero(offset)
        mantissa, exponent = split(offset)
        excess_bits = bit_length(mantissa) - self._precision
        if excess_bits <= 0:
            return offset, 0.0
        rounded = (mantissa + (1 << (excess_bits - 1))) >> excess_bits << excess_bits
        nearest = rounded if isinstance(offset, int) else ldexp(rounded, exponent)
        return nearest, self.flush_to_zero(offset - nearest)

    def format_difference(self, expression: str, offset: float) -> str:
        """Return the source of `expression` - `offset`; see `split_offset`."""
        parts = [self.format_number(x) for x in self.split_offset(offset) if x]
        return " - ".join([expression] + parts)

    def declare_array(self, name: str, values: "Iterable[float]") -> str:
        """Return the declaration of a constant array inside a function."""
        literals = [self.format_number(value) + "," for value in values]
        lines = [
            " ".join(literals[start : start + _NUMBERS_PER_LINE])
            for start in range(0, len(literals), _NUMBERS_PER_LINE)
        ]
        declaration = f"static const {self.float_type} {name}[] = "
        return _INDENT + declaration + format_initializer(lines) + ";\n"


def format_initializer(lines: "Iterable[str]") -> str:
    """Return `lines` in braces, indented for a declaration inside a function."""
    body = "".join([2 * _INDENT + line + "\n" for line in lines])
    return "{\n" + body + _INDENT + "}"


def format_string(text: str) -> str:
    """Return an ASCII literal for the UTF-8 bytes of `text`.

    The result is also safe in a // comment: it has no line break or trigraph, and does
    not end in a backslash.
    """
    return '"' + "".join(map(_escape_byte, text.encode("utf-8", "surrogatepass"))) + '"'


def _escape_byte(byte: int) -> str:
    character = chr(byte)
    if character in '"\\?':
        return "\\" + character
    if " " <= character <= "~":
        return character
    return "\\%03o" % byte  # a hexadecimal escape would absorb following digits


def _compute_exponent(value: float) -> int:
    """Return the e for which 2**(e - 1) <= |value| < 2**e; 0 for a value of 0."""
    mantissa, exponent = split(value)
    return bit_length(mantissa) + exponent if mantissa else 0


def _is_identifier(text: str) -> bool:
    return text[0] in _LETTERS and not text.strip(_IDENTIFIER_CHARACTERS)
