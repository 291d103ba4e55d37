"""The tokens of a formula, and errors that give their position."""

MAX_FORMULA_LENGTH = 100_000
# Each level takes a few frames of the parser, and MicroPython allows about 160.
MAX_NESTING_DEPTH = 12

_OPERATORS = "~+-*/:(),^"
_DIGITS = "0123456789"


class FormulaError(ValueError):
    """A formula is invalid. `position` is the index of the character at fault."""

    def __init__(self, reason: str, position: int) -> None:
        super().__init__(f"formula, character {position + 1}: {reason}")
        self.reason = reason
        self.position = position

    def __reduce__(self) -> "tuple[type, tuple[str, int]]":
        return type(self), (self.reason, self.position)


class Token:
    """A "name", "number", "operator" or "end", with its `text` and `position`."""

    def __init__(self, kind: str, text: str, position: int) -> None:
        self.kind = kind
        self.text = text
        self.position = position


class TokenStream:
    """The tokens of `formula`, with `current` as the next one to be read."""

    def __init__(self, formula: str) -> None:
        if len(formula) > MAX_FORMULA_LENGTH:
            raise FormulaError(
                f"the length exceeds the limit of {MAX_FORMULA_LENGTH} characters",
                MAX_FORMULA_LENGTH,
            )
        self._formula = formula
        self._position = 0
        self._depth = 0
        self.current = self._scan_token()

    def read_token(self) -> Token:
        """Return the current token, and move to the next."""
        token = self.current
        if token.kind == "operator" and token.text in "()":
            self._depth += 1 if token.text == "(" else -1
            if self._depth > MAX_NESTING_DEPTH:
                raise FormulaError(
                    f"parentheses nest deeper than {MAX_NESTING_DEPTH}", token.position
                )
        self.current = self._scan_token()
        return token

    def accept_operator(self, *operators: str) -> "str | None":
        """Read and return the current token if it is one of `operators`."""
        if self.current.kind == "operator" and self.current.text in operators:
            return self.read_token().text
        return None

    def expect_operator(self, operator: str) -> None:
        """Read `operator`, or raise FormulaError."""
        if not self.accept_operator(operator):
            raise self.make_error(f"'{operator}'")

    def make_error(self, expected: str) -> FormulaError:
        """Return the error for a current token that is not the `expected` one."""
        token = self.current
        found = "the end" if token.kind == "end" else repr(token.text)
        reason = f"expected {expected}, found {found}"
        if token.kind == "name":
            reason += "; write a name with spaces in backquotes"
        elif token.text in ("**", "^"):
            reason += "; write a power as I(a**2), or use poly(a, 2)"
        return FormulaError(reason, token.position)

    def _scan_token(self) -> Token:
        formula = self._formula
        start = self._position
        while formula[start : start + 1].isspace():
            start += 1
        if start == len(formula):
            return Token("end", "", start)
        kind, end = self._find_token_end(start)
        self._position = end
        if formula[start] == "`":
            return Token(kind, formula[start + 1 : end - 1], start)
        return Token(kind, formula[start:end], start)

    def _find_token_end(self, start: int) -> tuple[str, int]:
        formula = self._formula
        character = formula[start]
        if character == "`":
            end = formula.find("`", start + 1)
            if end < 0:
                raise FormulaError("this backquote is not closed", start)
            return "name", end + 1
        if formula[start : start + 2] == "**":
            return "operator", start + 2
        if character in _OPERATORS:
            return "operator", start + 1
        if not _is_word_character(character):
            raise FormulaError(f"unexpected character {character!r}", start)

        end = self._skip_word(start)
        word = formula[start:end]
        if word == ".":
            return "operator", end
        if word.lstrip(".")[:1] not in tuple(_DIGITS):
            return "name", end
        if word[-1] in "eE" and formula[end : end + 1] in ("+", "-"):
            end = self._skip_word(end + 1)
        return "number", end

    def _skip_word(self, index: int) -> int:
        while index < len(self._formula) and _is_word_character(self._formula[index]):
            index += 1
        return index


def _is_word_character(character: str) -> bool:
    # MicroPython's isalpha knows only ASCII.
    return character.isalpha() or character in _DIGITS + "_." or character > "\xa0"
