"""A recursive-descent parser for the arithmetic inside I(), log() and the like.

sum     = product { ("+" | "-") product }
product = signed { ("*" | "/") signed }
signed  = [ "-" ] primary [ "**" [ "-" ] primary ]
primary = number | name | function "(" sum ")" | "(" sum ")"
"""

from math import isfinite

from ..data.expressions import MAX_PROGRAM_LENGTH
from .formula_tokens import FormulaError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .formula_tokens import Token, TokenStream

FUNCTION_NAMES = ("log", "exp", "sqrt")
_MAX_INTEGER_DIGITS = 18


class ArithmeticParser:
    """Appends to `program` the instructions of what it parses from `tokens`.

    `name_tokens` gets the token of each column name.
    """

    def __init__(self, tokens: "TokenStream") -> None:
        self._tokens = tokens
        self.program: list[tuple[str, object]] = []
        self.name_tokens: list[Token] = []

    def parse_sum(self) -> str:
        """Parse a sum, and return its text with standard spacing."""
        text = self._parse_product()
        operator = self._tokens.accept_operator("+", "-")
        while operator:
            text += f" {operator} {self._parse_product()}"
            self._emit_instruction("binary", operator)
            operator = self._tokens.accept_operator("+", "-")
        return text

    def parse_call(self, name: "Token") -> str:
        """Parse the rest of a call to the function `name`, after its "("."""
        if name.text != "I" and name.text not in FUNCTION_NAMES:
            raise FormulaError(
                f"unknown function {name.text!r}; the functions are I, log, exp and "
                "sqrt, and C and poly as whole factors",
                name.position,
            )
        text = f"{name.text}({self.parse_sum()})"
        self._tokens.expect_operator(")")
        if name.text != "I":
            self._emit_instruction("unary", name.text)
        return text

    def _parse_product(self) -> str:
        text = self._parse_signed()
        operator = self._tokens.accept_operator("*", "/")
        while operator:
            text += f" {operator} {self._parse_signed()}"
            self._emit_instruction("binary", operator)
            operator = self._tokens.accept_operator("*", "/")
        return text

    def _parse_signed(self, *, allows_power: bool = True) -> str:
        sign = self._tokens.accept_operator("-") or ""
        text = self._parse_primary()
        if allows_power and self._tokens.accept_operator("**", "^"):
            text += "**" + self._parse_signed(allows_power=False)
            self._emit_instruction("binary", "**")
            if self._tokens.current.text in ("**", "^"):
                raise FormulaError(
                    "a repeated power needs parentheses", self._tokens.current.position
                )
        if sign:
            self._emit_instruction("unary", "-")
        return sign + text

    def _parse_primary(self) -> str:
        tokens = self._tokens
        if tokens.accept_operator("("):
            text = self.parse_sum()
            tokens.expect_operator(")")
            return f"({text})"
        if tokens.current.kind not in ("number", "name"):
            raise tokens.make_error("a number or a column name")
        token = tokens.read_token()
        if token.kind == "number":
            self._emit_instruction("number", parse_number(token))
        elif tokens.accept_operator("("):
            return self.parse_call(token)
        else:
            self._emit_instruction("column", token.text)
            self.name_tokens.append(token)
        return token.text

    def _emit_instruction(self, kind: str, operand: object) -> None:
        if len(self.program) == MAX_PROGRAM_LENGTH:
            raise FormulaError(
                f"an expression exceeds the limit of {MAX_PROGRAM_LENGTH} operations",
                self._tokens.current.position,
            )
        self.program.append((kind, operand))


def parse_number(token: "Token") -> float:
    """Return the value of a number token, as an int if it has only digits."""
    text = token.text
    if len(text) <= _MAX_INTEGER_DIGITS and not text.strip("0123456789"):
        return int(text)
    try:
        if isfinite(float(text)):
            return float(text)
    except ValueError:
        pass
    raise FormulaError(
        f"{text!r} is not a finite number; write a name that starts with a digit in "
        "backquotes",
        token.position,
    )
