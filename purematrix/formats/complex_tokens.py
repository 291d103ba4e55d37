"""Merge the tokens of each complex entry, where spaces or parentheses split it.

Python prints `(1+2j)`, MATLAB `1 + 2i`, and NumPy pads to `1.  -2.j`. Outside NumPy's
form, `1 -2i` is two entries, as it is in MATLAB.
"""

from .literals import is_complex_literal, normalize_signs, split_complex_literal
from .tokenizer import Token

_SIGNS = ("+", "-")
_AMBIGUOUS_SIGN = (
    "this sign is ambiguous: it can start an entry or an imaginary part; "
    "write 1+2i without spaces for one entry, or 1, +2i for two"
)


def merge_complex_tokens(tokens: list[Token]) -> list[Token]:
    """Return `tokens` with one token per complex entry."""
    words = [normalize_signs(token.text) for token in tokens]
    is_numpy_form = _is_numpy_form(words)
    has_commas = "," in words
    result: list[Token] = []
    for token, word in zip(tokens, words):
        previous = [normalize_signs(other.text) for other in result[-2:]]
        before_last, last = (["", ""] + previous)[-2:]
        if word == ")" and before_last == "(" and is_complex_literal(last):
            result.pop(-2)
        elif _is_imaginary(word) and last in _SIGNS and _is_real(before_last):
            _merge_last(result, 2, word)
        elif _is_signed_imaginary(word) and _is_real(last):
            if is_numpy_form:
                _merge_last(result, 1, word)
            elif has_commas or word[0] == "+":
                raise token.make_error(_AMBIGUOUS_SIGN)
            else:
                result.append(token)
        else:
            result.append(token)
    return result


def _merge_last(tokens: list[Token], count: int, word: str) -> None:
    """Replace the last `count` tokens by one that also contains `word`."""
    first = tokens[-count]
    text = "".join([token.text for token in tokens[-count:]]) + word
    tokens[-count:] = [Token(text, first.line, first.column)]


def _is_real(word: str) -> bool:
    return word.rstrip(".")[-1:].isdigit() and not is_complex_literal(word)


def _is_imaginary(word: str) -> bool:
    return is_complex_literal(word) and not split_complex_literal(word)[0]


def _is_signed_imaginary(word: str) -> bool:
    return word[:1] in _SIGNS and _is_imaginary(word)


def _is_numpy_form(words: list[str]) -> bool:
    """Return whether the text has brackets, and every entry is as NumPy prints it.

    That is with both parts, a decimal point in each, and j. Padding aligns entries,
    so a single entry has none.
    """
    entry_count = 0
    for previous, word, following in zip([""] + words, words, words[1:] + [""]):
        if _is_real(word):
            if "." not in word or not _is_signed_imaginary(following):
                return False
        elif is_complex_literal(word):
            if "." not in word or not word.endswith("j"):
                return False
            if _is_imaginary(word) and not _is_real(previous):
                return False
            entry_count += 1
    return entry_count > 1 and "[" in words and ";" not in words
