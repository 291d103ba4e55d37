"""Complex entries whose parts are finite, but whose modulus overflows."""

import pytest

from purematrix import Matrix, MatrixError

LARGE = 1.5e308 + 1.5e308j


@pytest.mark.parametrize("order", ["fro", 1, "inf"])
def test_norm_raises_matrix_error(order):
    with pytest.raises(MatrixError, match="overflows"):
        Matrix([[LARGE, 1]]).norm(order)
    assert Matrix([[LARGE / 2]]).norm(order) == pytest.approx(abs(LARGE / 2))


def test_factors_are_returned_or_overflow():
    A = Matrix([[LARGE, 1], [LARGE / 2, 2]])

    P, L, U = A.lu()

    assert (P.T @ L @ U).is_close(A)
    assert A.rref() == Matrix.identity(2)
    assert A.eig().values[1] / 2 == pytest.approx(LARGE / 2)
    for method in (A.qr, A.svd):
        with pytest.raises(MatrixError, match="overflows"):
            method()


def test_representable_results_are_returned():
    A = Matrix([[LARGE, 0], [0, 1e-300]])

    assert A.is_close(A)
    assert not A.is_close(-A)
    assert A.determinant() == pytest.approx(1.5e8 + 1.5e8j)
    assert A.rank() == 2
    assert A.solve([LARGE, 1e-300]) == pytest.approx([1, 1])
    assert (Matrix([[LARGE, 3e300]]) / LARGE)[0] == pytest.approx((1, 1e-8 - 1e-8j))


@pytest.mark.parametrize("exponent", [-1070, -60, -40, -3, -2, 0, 40, 60, 1000])
@pytest.mark.parametrize("quotient", [2.0**-3 + 0.5j, 3 - 4j])
def test_division_is_exact_at_any_scale(exponent, quotient):
    divisor = (2 + 2j) * 2.0**exponent

    assert (Matrix([[quotient * divisor, 0]]) / divisor)[0] == (quotient, 0)


def test_division_keeps_digits_of_subnormal_dividend():
    A = Matrix([[(3 + 1j) * 2.0**-1074]])

    assert (A / ((2 + 1j) * 2.0**-52))[0, 0] * 2.0**1022 == pytest.approx(1.4 - 0.2j)


def test_division_raises_on_overflow():
    with pytest.raises(MatrixError, match="overflows"):
        Matrix([[LARGE]]) / 0.5j
