"""The text, repr and LaTeX forms of a matrix."""

import pytest

from purematrix import Matrix, explain


def test_small_matrix_formats():
    A = Matrix.parse("1 -1/2; 30 4")
    array = r"\begin{array}{rr} 1 & -\frac{1}{2} \\ 30 & 4 \end{array}"

    assert str(A) == "[  1  -1/2 ]\n[ 30     4 ]"
    assert Matrix.parse(repr(A)) == A
    assert A._repr_latex_() == rf"$$\left[{array}\right]$$"


def test_large_matrix_is_abbreviated():
    A = Matrix.identity(100)

    assert str(A).endswith("(100 x 100)")
    assert max(map(len, [str(A), repr(A), A.latex()])) < 800


@pytest.mark.parametrize("digit_count", [1, 602, 603, 4301, 20_000])
def test_long_exact_entries_print_in_every_form(digit_count):
    numerator = 10**digit_count + 7
    digits = "1" + "7".rjust(digit_count, "0")
    integers = Matrix([[-numerator]])
    fractions = Matrix([[1, 0], [0, 1]]).exact() / numerator

    assert str(integers) == f"[ -{digits} ]"
    assert repr(integers) == f"Matrix([[-{digits}]])"
    assert f"Fraction(1, {digits})" in repr(fractions)
    for value in integers, fractions:
        square = explain("determinant", value)
        inconsistent = explain("solve", 0 * value, value)
        for printable in value, square, inconsistent, explain("inverse", value):
            assert digits in str(printable)
            assert digits in printable.latex()
        assert all(map(repr, square))
