"""Split the text of a matrix into tokens, and remove the source code around it."""

from ..errors import MatrixError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

AMBIGUOUS_COMMA = (
    "this comma is ambiguous: it can separate two entries or belong to a number; "
    "use a decimal point and no thousands separators"
)
AMBIGUOUS_SPACE = (
    "this space is ambiguous: it can separate two entries or belong to a number; "
    "use no thousands separators, and one kind of separator between entries"
)

# Quotes, no-break and thin spaces, and the byte order mark act as spaces.
_SPACES = ' \r"\u00a0\u2009\u202f\ufeff'
_PUNCTUATION = "[](){},;\t=|"
_GROUPING_SPACES = "\u00a0\u2009\u202f"
_DIGITS = "0123456789"
_MAX_QUOTED_LENGTH = 24  # of a token in an error message
_NUMBER_CHARACTERS = _DIGITS + "+-./e"
_CONSTRUCTOR_NAMES = ("array", "matrix", "mat", "asarray", "tensor")
_FRACTION_CALL_LENGTH = 6  # the tokens of Fraction ( 1 , 2 )


class Token:
    """A word, a punctuation character or a newline, with its one-based position."""

    __slots__ = ("column", "line", "text")

    def __init__(self, text: str, line: int, column: int) -> None:
        self.text = text
        self.line = line
        self.column = column

    def make_error(
        self, message: str, error_type: "type[MatrixError]" = MatrixError
    ) -> MatrixError:
        """Return an error whose message starts with the position of this token."""
        return error_type(f"line {self.line}, column {self.column}: {message}")

    def format_quoted(self) -> str:
        """Return the text for an error message: quoted, escaped and abbreviated."""
        if len(self.text) > _MAX_QUOTED_LENGTH:
            return repr(self.text[: _MAX_QUOTED_LENGTH - 3] + "...")
        return repr(self.text)


def count_tokens(text: str) -> int:
    """Return the number of tokens, those of comments included, without storing them."""
    count = 0
    for character in _PUNCTUATION + "\n":
        count += text.count(character)
        text = text.replace(character, " ")
    for character in _SPACES:
        text = text.replace(character, " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return count + text.strip().count(" ") + 1


def tokenize_text(text: str) -> list[Token]:
    """Return the tokens of `text`, without comment lines and surrounding code."""
    tokens: list[Token] = []
    for line_number, line in enumerate(text.split("\n"), 1):
        if not _is_comment(line):
            line_tokens = list(_tokenize_line(line.rstrip(), line_number))
            _check_digit_groups(line_tokens, line)
            tokens += line_tokens
    return _strip_code(tokens)


def _is_comment(line: str) -> bool:
    """Return whether `line` starts with # or %, other than as a spreadsheet error.

    In every language, such a cell is in capitals, as in #DIV/0!, #NAME? and #N/A. The
    rest, such as #NV and ####, are recognized by the numbers in the cells after them.
    """
    line = line.strip(_SPACES)
    if not line.startswith("#"):
        return line.startswith("%")
    cells = line.replace('"', "").replace(";", ",").replace("\t", ",").split(",")
    word = cells[0].split(" ")[0]
    if word == "#" or word != word.upper() or word[1] in _NUMBER_CHARACTERS:
        return True
    if word[-1] in "!?" or "/" in word or word == "#NV":
        return False
    others = "".join(cells[1:]).strip()
    return (
        word != cells[0] or not others or bool(others.strip(_NUMBER_CHARACTERS + " "))
    )


def is_digit_grouping(left: Token, right: Token) -> bool:
    """Return whether two tokens, one character apart, can be the parts of 12 345.6."""
    if right.line != left.line or right.column != left.column + len(left.text) + 1:
        return False
    head = left.text.lstrip("+-\u2212")
    tail = right.text.split(".")[0]
    if not 0 < len(head) <= 3 or len(tail) != 3 or head[0] == "0":
        return False
    return not (head + tail).strip(_DIGITS)


def _check_digit_groups(tokens: list[Token], line: str) -> None:
    """Reject 1 000, 1,000, and groups of digits around a no-break or a thin space."""
    words = [token for token in tokens if token.text != ","]
    for left, right in zip(words, words[1:]):
        if is_digit_grouping(left, right):
            gap = Token(line[right.column - 2], right.line, right.column - 1)
            if gap.text in _GROUPING_SPACES or right.text[0] == "0":
                raise gap.make_error(
                    AMBIGUOUS_COMMA if gap.text == "," else AMBIGUOUS_SPACE
                )


def _tokenize_line(line: str, line_number: int) -> "Iterator[Token]":
    for quoted_text in line.split('"')[1::2]:
        if "," in quoted_text:
            quote = Token('"', line_number, line.index('"' + quoted_text) + 1)
            raise quote.make_error(AMBIGUOUS_COMMA)
    padded_line = line
    for character in _SPACES:
        padded_line = padded_line.replace(character, " ")
    for character in _PUNCTUATION:
        padded_line = padded_line.replace(character, f" {character} ")
    offset = 0
    for word in padded_line.split(" "):
        if word:
            offset = line.index(word, offset)
            yield Token(word, line_number, offset + 1)
            offset += len(word)
    yield Token("\n", line_number, len(line) + 1)


def _strip_code(tokens: list[Token]) -> list[Token]:
    """Remove `A =`, `np.array` and `dtype=...`, and read `Fraction(1, 2)` as 1/2."""
    words = [token.text for token in tokens] + [""] * _FRACTION_CALL_LENGTH
    result: list[Token] = []
    i = 0
    while i < len(tokens):
        word = words[i]
        next_word = words[i + 1]
        if next_word == "=" and word == "dtype":
            i += 3
        elif next_word == "=" and word[0].isalpha():
            if any(token.text != "\n" for token in result):
                raise tokens[i].make_error("an assignment must precede the only matrix")
            result = []
            i += 2
        elif next_word == "(" and word.split(".")[-1].lower() in _CONSTRUCTOR_NAMES:
            i += 1
        elif word == "Fraction" and words[i + 1 : i + 6 : 2] == ["(", ",", ")"]:
            fraction = f"{words[i + 2]}/{words[i + 4]}"
            result.append(Token(fraction, tokens[i].line, tokens[i].column))
            i += _FRACTION_CALL_LENGTH
        else:
            result.append(tokens[i])
            i += 1
    return result
