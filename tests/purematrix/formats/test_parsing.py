"""Matrix.parse on valid, invalid and random text."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purematrix import Matrix, MatrixError
from tests.helpers.strategies import random_generators

TOKENS = [
    *'019.eE-+/ ,;\t\n[](){}="#xij|\u2212\u00b2',
    "array",
    "Fraction",
    "dtype",
    "12",
]
token_sequences = st.lists(st.sampled_from(TOKENS), max_size=14).map("".join)


@pytest.mark.parametrize(
    "text",
    [
        "-1 0.5; 3 40",
        "A = [-1, 1/2; 3, 4e1];",
        "[-1 .5;\n 3 +40;\n]",
        "[[-1, 0.5], [3, 40]]",
        "[[-1, 0.5],\n [3, 40],\n]",
        "((-1, 0.5), (3, 40))",
        "{{-1, 1/2}, {3, 40}}",
        "[[-1.   0.5]\n [ 3.\n  40. ]]",
        "np.array([[-1. ,  0.5],\n       [ 3. , 40. ]], dtype=float32)",
        "[ -1  1/2 ]\n[  3   40 ]",
        "\ufeff-1,0.5\r\n3,40\r\n\r\n",
        '"-1","0.5",\n,,\n"3","40",',
        "-1;0.5\n3;40\n",
        "-1 | 0.5; 3 | 40",
        "[-1, |, 0.5]\n[3|40]",
        "\t-1\t0.5\t\n\t3\t40",
        "# saved by savetxt\n\u22121\u00a00.5\r3 40",
    ],
)
def test_supported_text_formats(text):
    assert Matrix.parse(text).data == ((-1, Fraction(1, 2)), (3, 40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no numbers"),
        ("[]", "empty"),
        ("1 2; 3", "line 1, column 6: this row has 1"),
        ("1 2\n3 x", "line 2, column 3: 'x' is not a number"),
        ("1,,2", "column 3: an entry is missing"),
        ("1\t\t2", "an entry is missing"),
        ("1,5 2,5", "comma is ambiguous"),
        ("1,5;2,5\n3,5;4,5", "comma is ambiguous"),
        ("1,000\t2,000", "comma is ambiguous"),
        ('"1,5","2,5"', "comma is ambiguous"),
        ("1,000\n2,500", "line 1, column 2: this comma is ambiguous"),
        ("1 000;2\n3 000;4", "line 1, column 2: this space is ambiguous"),
        ("1 2;3\n4 5;6", "space is ambiguous"),
        ("1 000;2 000", "space is ambiguous"),
        ("1 250\t2\n3 750\t4", "space is ambiguous"),
        ('"1 250","2"', "space is ambiguous"),
        ("-1\u202f250.5\n2\u202f500", "space is ambiguous"),
        ("A = [1 2]\nB = [3 4]", "line 2, column 1: an assignment must precede"),
        ("1\tA =2\n3\t4", "assignment must precede"),
        ("1 - 2", "'-' is not a number"),
        ("1 2 | 3; 4 | 5 6", "column 10: every row must have its . after the same"),
        ("1 | 2; 3 4", "every row must have its"),
        ("| 1 2 |", "a row can have one ., with entries on both sides"),
        ("1 2 |", "entries on both sides"),
        ("1 +2i", "column 3: this sign is ambiguous"),
        ("[1 -2j, 3]", "this sign is ambiguous"),
        ("1/2i", "ambiguous; write the unit before the slash"),
        ("i,j\n1,2", "'j' is not a number"),
        ("1i+2i", "not a number"),
        ("inf", "not a number"),
        ("1e400i", "'1e400i' overflows"),
        ("1/0", "divides by zero"),
        ("nan", "not a number"),
        ("1_0", "not a number"),
        ("[[1 2] [3 4]", "never closed"),
        ("1 2]", "has no matching"),
        ("[[1, 2], 3]", "outside the rows"),
        ("[[[1]]]", "two levels"),
        ("[[1 ... 3]]", "abbreviated"),
        ("1e999999999", "exponent above the limit"),
        pytest.param("9" * 1001, "1000 digits", id="digits"),
        pytest.param("1 " * 1001, "1000 columns", id="columns"),
        ("__import__('os')", "expressions are not evaluated"),
        ("1 2; 3 sqrt(2)", "column 12: expressions are not evaluated"),
        ("[[1, 2], [3, -(1/2)]]", "column 15: expressions are not evaluated"),
    ],
)
def test_invalid_text_message(text, message):
    with pytest.raises(MatrixError, match=message):
        Matrix.parse(text)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    "cell",
    "#DIV/0! #N/A #NAME? #REF! #SPILL! #GETTING_DATA #NV #\u00a1VALOR! ####".split(),
)
def test_leading_spreadsheet_error_raises(cell, separator):
    for first_cell in (cell, f'"{cell}"'):
        text = f"2,3\n{first_cell},1\n4,5".replace(",", separator)

        with pytest.raises(MatrixError, match=r"line 2, .* is not a number"):
            Matrix.parse(text)


@pytest.mark.parametrize(
    "comment", ["#", "####", "# 1,2", "#1/2,3", "#X,Y", "#TODO 1", "#why?", "%N/A"]
)
def test_comment_line_is_skipped(comment):
    assert Matrix.parse(f"{comment}\n1 200\n3 400").data == ((1, 200), (3, 400))


@pytest.mark.parametrize("unit", ["1 ", "1\n", "1\r", "[[", ",,"])
def test_oversized_text_is_rejected_before_tokenizing(unit):
    with pytest.raises(MatrixError, match="2100000 entries and separators"):
        Matrix.parse(unit * 4_000_000)


@settings(max_examples=1500)
@given(token_sequences | st.text(max_size=10))
def test_random_text_parses_or_raises_one_line_error(text):
    try:
        A = Matrix.parse(text)
    except MatrixError as error:
        assert "\n" not in str(error)
    else:
        assert Matrix.parse(repr(A)) == A
        if isinstance(A[0, 0], Fraction):
            assert Matrix.parse(str(A)) == A


@given(random_generators, st.integers(1, 4), st.integers(1, 30))
def test_numpy_output_round_trips(rng, m, n):
    array = rng.integers(-999, 999, (m, n)) / 8

    for text in (str(array), repr(array), str(array.tolist())):
        assert Matrix.parse(text) == Matrix(array)


@pytest.mark.parametrize(
    "text",
    [
        "1+2i -i; 0.5 -3-0.25i",
        "[1 + 2i, -1i; 1/2, -3 - i/4]",
        "1.0000 + 2.0000i   0.0000 - 1.0000i\n0.5000 + 0.0000i  -3.0000 - 0.2500i",
        "[[(1+2j), -1j], [0.5, (-3-2.5e-1j)]]",
        " (1e+00+2e+00j)  (0e+00-1e+00j)\n (5e-01+0e+00j)  (-3e+00-2.5e-01j)",
        "2*i+1,\u2212i\n.5,\u22123\u22121i/4",
    ],
)
def test_complex_text_formats(text):
    A = Matrix.parse(text)

    assert repr(A) == repr(Matrix([[1 + 2j, 0 - 1j], [0.5, -3 - 0.25j]]))
    assert A.H[1, 0] == 1j


def test_negative_imaginary_entry_is_separate():
    assert Matrix.parse("0 -i; i 0") == Matrix([[0, -1j], [1j, 0]])
    assert Matrix.parse("[[0.5 -0.5j]]") == Matrix([[0.5, -0.5j]])


@given(random_generators, st.integers(1, 4), st.integers(1, 8))
def test_complex_output_round_trips(rng, m, n):
    real, imag = rng.integers(-99, 99, (2, m, n)) / 8
    array = real + 1j * imag
    A = Matrix(array)

    for text in (str(array), repr(array), str(array.tolist()), str(A), repr(A)):
        assert Matrix.parse(text) == A
