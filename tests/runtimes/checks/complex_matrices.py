"""Factorizations and systems with complex entries, on runtimes that have the type."""

from purematrix import Matrix, kernels

from .assertions import assert_close, assert_equal

SQUARE = Matrix([[2 + 1j, 1, -1j], [3j, -1 + 2j, 2], [1, 1 - 1j, 4 + 2j]])
HERMITIAN = Matrix([[2, 1j], [-1j, 2]])
RANK_ONE = Matrix([[1, 1j], [1j, -1], [2, 2j]])
# The squares of entries at these scales underflow or overflow.
SCALES = (1.0, kernels.TINY**0.6, kernels.TINY**-0.6)


def check_complex_factorizations():
    for scale in SCALES:
        A = SQUARE * scale
        P, L, U = A.lu()
        assert_close(P.T @ L @ U / scale, SQUARE)
        Q, R = A.qr()
        assert_close(Q @ R / scale, SQUARE)
        assert_close(Q.H @ Q, Matrix.identity(3))
        U, s, Vt = A.svd()
        assert_close(U @ Matrix.diagonal(s) @ Vt / scale, SQUARE)
        assert_close(U.H @ U, Matrix.identity(3))
        values, vectors = A.eig()
        assert_close(vectors @ Matrix.diagonal(values) / scale, SQUARE @ vectors)


def check_hermitian_factorizations():
    for scale in SCALES:
        A = HERMITIAN * scale
        L = A.cholesky()
        assert_close(L @ L.H / scale, HERMITIAN)
        values, vectors = A.eigh()
        assert_close(values, [scale, 3 * scale])
        assert_close(vectors @ Matrix.diagonal([1, 3]) @ vectors.H, HERMITIAN)


def check_complex_rank():
    assert_equal(RANK_ONE.rank(), 1)
    assert_equal(RANK_ONE.rref(), Matrix([[1, 1j], [0, 0], [0, 0]]))
    assert_equal(RANK_ONE.null_space(), Matrix([[-1j], [1]]))
    for rtol in (None, 1e-4):
        assert_close(RANK_ONE.pinv(rtol), RANK_ONE.H / 12)
        assert_close(RANK_ONE.lstsq([2, 2j, 4], rtol), [1, -1j])
    assert_close(HERMITIAN.cond(), 3)


def check_complex_determinant():
    assert_close(HERMITIAN.determinant(), 3)
    assert_equal(RANK_ONE[:2, :].determinant(), 0)
    large = 2.0**20
    assert_close(Matrix([[large + 1j, large], [large, large - 1j]]).determinant(), 1)


def check_complex_exponential():
    angle = 1.5707963267948966
    rotation = Matrix([[0, 1j * angle], [1j * angle, 0]]).expm()
    assert_close(rotation, [[0, 1j], [1j, 0]])


def check_large_complex_least_squares():
    tall = Matrix(
        [[1j ** (i * j) + 9 * (i == j) for j in range(11)] for i in range(12)]
    )
    x = [complex(j + 1, 2) for j in range(11)]
    assert_close(tall.lstsq(tall @ x), x)
    assert_close(tall.H @ tall.H.lstsq(x), x)
    assert_close(tall.pinv() @ tall, Matrix.identity(11))
