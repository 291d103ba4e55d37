"""Parse a matrix in MATLAB, Python, NumPy, CSV, tab-separated or Matrix Market form.

Every entry becomes an exact Fraction, unless one is complex. The text is never
evaluated.
"""

from ..errors import MatrixError, ShapeError
from ..numeric.dtypes import COMPLEX, convert_rows, get_dtype
from .literals import is_complex_literal, parse_number
from .tokenizer import (
    AMBIGUOUS_COMMA,
    AMBIGUOUS_SPACE,
    Token,
    count_tokens,
    is_digit_grouping,
    tokenize_text,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Data, Entry

MAX_CHARACTERS = 10_000_000
MAX_SIZE = 1000  # rows, and columns
# An entry and a separator per cell, and a few brackets per row, with a margin.
_MAX_TOKENS = 2 * MAX_SIZE * MAX_SIZE + 100 * MAX_SIZE
_MAX_SQUARE_BRACKET_DEPTH = 2
_MAX_BRACKET_DEPTH = 4  # includes the parentheses of constructor calls

_SEPARATORS = {",", ";", "\t"}
_OPENING_BRACKETS = {"]": "[", ")": "(", "}": "{"}  # by closing bracket
_BAR = "|"
_END_OF_TEXT = ""
_GROUP_DELIMITERS = set("[](){}") | {_END_OF_TEXT}
_UNSUPPORTED_EXPRESSION = (
    "expressions are not evaluated; write each entry as a number such as -1/2 or "
    "1.414, without parentheses"
)


def parse_matrix(text: str) -> "Data":
    """Return the rows in `text`, or raise MatrixError with the line and the column."""
    return parse_augmented(text)[0]


def parse_augmented(text: str) -> "tuple[Data, int]":
    """Return the rows, and the number of columns before the bar of [A | b], or 0."""
    if not isinstance(text, str):
        raise MatrixError(f"text must be a str, got {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise MatrixError(f"the text exceeds the limit of {MAX_CHARACTERS} characters")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "matrixmarket" in text.lower():
        from .matrix_market import parse_matrix_market

        data = parse_matrix_market(text, MAX_SIZE)
        if data:
            return data, 0
    if len(text) > _MAX_TOKENS and count_tokens(text) > _MAX_TOKENS:
        raise ShapeError(
            f"the text exceeds the limit of {_MAX_TOKENS} entries and separators"
        )
    tokens = tokenize_text(text)
    has_imaginary_unit = is_complex_literal(text)
    if has_imaginary_unit:
        from .complex_tokens import merge_complex_tokens

        tokens = merge_complex_tokens(tokens)
    token_rows = _split_rows(tokens) if tokens else []
    if not token_rows:
        raise ShapeError("the text contains no numbers")
    entries = [t for t in _select_entries(token_rows[0]) if t.text != _BAR]
    if max(len(token_rows), len(entries)) > MAX_SIZE:
        raise ShapeError(
            f"the matrix exceeds the limit of {MAX_SIZE} rows and {MAX_SIZE} columns"
        )
    rows, bar_index = _parse_rows(token_rows)
    if has_imaginary_unit and any(COMPLEX in map(get_dtype, row) for row in rows):
        rows = convert_rows(rows, COMPLEX)
    return rows, bar_index


def _parse_rows(token_rows: list[list[Token]]) -> "tuple[Data, int]":
    first_row, first_bar_index = _parse_augmented_row(token_rows[0])
    rows = [first_row]
    for tokens in token_rows[1:]:
        row, bar_index = _parse_augmented_row(tokens)
        if len(row) != len(first_row):
            message = (
                f"this row has {len(row)} entries, but the first has {len(first_row)}"
            )
            raise tokens[0].make_error(message, ShapeError)
        if bar_index != first_bar_index:
            message = "every row must have its | after the same number of entries"
            raise tokens[0].make_error(message, ShapeError)
        rows.append(row)
    return tuple(rows), first_bar_index


def _parse_augmented_row(tokens: list[Token]) -> "tuple[tuple[Entry, ...], int]":
    """Return the entries, and the number of those before a bar, or 0."""
    bars = [token for token in tokens if token.text == _BAR]
    if not bars:
        return _parse_row(tokens), 0
    sides = _split_tokens(tokens, _BAR)
    if len(bars) > 1 or len(sides) != 2:
        raise bars[-1].make_error("a row can have one |, with entries on both sides")
    left_tokens, right_tokens = sides
    if right_tokens[0].text in _SEPARATORS:
        right_tokens.pop(0)
    left = _parse_row(left_tokens)
    return left + _parse_row(right_tokens), len(left)


def _select_entries(tokens: list[Token]) -> list[Token]:
    """Return the tokens other than separators and newlines."""
    return [t for t in tokens if t.text not in _SEPARATORS and t.text != "\n"]


def _split_rows(tokens: list[Token]) -> list[list[Token]]:
    groups, depth = _find_innermost_groups(tokens)
    if len(groups) > 1 or depth > 1:
        # Brackets delimit the rows, and NumPy wraps long rows over several lines.
        lines = [[token for token in group if token.text != "\n"] for group in groups]
    else:
        lines = _split_tokens(groups[0], "\n") if groups else []
        if not depth and _is_semicolon_table(lines):
            return lines
    return [row for line in lines for row in _split_tokens(line, ";")]


def _is_semicolon_table(lines: list[list[Token]]) -> bool:
    """Return whether semicolons separate cells, as in CSV, rather than MATLAB rows."""
    return len(lines) > 1 and all(len(_split_tokens(line, ";")) > 1 for line in lines)


def _split_tokens(tokens: list[Token], delimiter: str) -> list[list[Token]]:
    """Split at `delimiter`, and omit the parts that have no entries."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == delimiter:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if _select_entries(part)]


def _find_innermost_groups(tokens: list[Token]) -> tuple[list[list[Token]], int]:
    """Return the contents of each innermost pair of brackets, and their depth.

    Text without brackets is one group of depth 0.
    """
    groups: list[list[Token]] = []
    depth = 0
    open_brackets: list[Token] = []
    group: list[Token] = []
    for token in tokens + [Token(_END_OF_TEXT, tokens[-1].line, tokens[-1].column)]:
        if token.text not in _GROUP_DELIMITERS:
            group.append(token)
            continue
        is_closing = token.text in _OPENING_BRACKETS
        is_opening = not is_closing and token.text != _END_OF_TEXT
        if is_closing:
            _check_closing_bracket(token, open_brackets)
        entries = _select_entries(group)
        if entries:
            if token.text == "(":
                raise token.make_error(_UNSUPPORTED_EXPRESSION)
            if is_opening or (groups and len(open_brackets) != depth):
                message = f"{entries[0].format_quoted()} is outside the rows"
                raise entries[0].make_error(message)
            depth = len(open_brackets)
            groups.append(group)
        elif is_closing and (not groups or len(open_brackets) == depth):
            raise token.make_error("these brackets are empty", ShapeError)
        group = []
        if is_closing:
            open_brackets.pop()
        elif is_opening:
            open_brackets.append(token)
            _check_bracket_depth(open_brackets)
    if open_brackets:
        bracket = open_brackets[-1]
        raise bracket.make_error(f"this {bracket.text} is never closed")
    return groups, depth


def _check_closing_bracket(token: Token, open_brackets: list[Token]) -> None:
    expected = _OPENING_BRACKETS[token.text]
    if not open_brackets or open_brackets[-1].text != expected:
        raise token.make_error(f"this {token.text} has no matching {expected}")


def _check_bracket_depth(open_brackets: list[Token]) -> None:
    texts = [token.text for token in open_brackets]
    if texts.count("[") > _MAX_SQUARE_BRACKET_DEPTH or len(texts) > _MAX_BRACKET_DEPTH:
        raise open_brackets[-1].make_error("a matrix has only two levels of brackets")


def _parse_row(tokens: list[Token]) -> "tuple[Entry, ...]":
    while tokens[-1].text in _SEPARATORS:
        tokens.pop()
    separators = {token.text for token in tokens} & _SEPARATORS
    if "," in separators:
        _check_commas(tokens, separators)
    if separators:
        _check_spaces(tokens, separators)
    separator = "\t"
    if ";" in separators:
        separator = ";"
    elif "," in separators:
        separator = ","

    entries: list[Entry] = []
    expects_entry = separator != "\t"  # a leading tab is indentation
    for token in tokens:
        if token.text not in separators:
            entries.append(_parse_entry(token))
            expects_entry = False
        elif token.text == separator:
            if expects_entry:
                raise token.make_error("an entry is missing")
            expects_entry = bool(entries)
    return tuple(entries)


def _check_commas(tokens: list[Token], separators: set[str]) -> None:
    """Reject a comma directly before a digit if the row also has another separator."""
    pairs = list(zip(tokens, tokens[1:]))
    is_space_separated = any(
        left.text not in separators and right.text not in separators
        for left, right in pairs
    )
    if not is_space_separated and len(separators) == 1:
        return
    for left, right in pairs:
        is_adjacent = right.column == left.column + 1
        if left.text == "," and is_adjacent and right.text[0].isdigit():
            raise left.make_error(AMBIGUOUS_COMMA)


def _check_spaces(tokens: list[Token], separators: set[str]) -> None:
    """Reject a space that can belong to a number, in a row with another separator."""
    for left, right in zip(tokens, tokens[1:]):
        if left.text not in separators and right.text not in separators:
            if ";" in separators or is_digit_grouping(left, right):
                _parse_entry(left)  # text is a more specific error
                _parse_entry(right)
                gap = Token(" ", right.line, right.column - 1)
                raise gap.make_error(AMBIGUOUS_SPACE)


def _parse_entry(token: Token) -> "Entry":
    try:
        return parse_number(token.text)
    except MatrixError as error:
        raise token.make_error(f"{token.format_quoted()} {error}") from None
