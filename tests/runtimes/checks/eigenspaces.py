"""Exact eigenvalues, the worked steps of a first course, and Matrix Market text."""

from purematrix import Matrix, MatrixError, explain
from purematrix.runtime import HAS_COMPLEX

from .assertions import assert_close, assert_contains, assert_equal, assert_raises

DEFECTIVE = [[0, 1, 0], [0, 0, 1], [1, -3, 3]]
FIBONACCI = [[1, 1], [1, 0]]


def check_charpoly():
    assert_equal(Matrix(DEFECTIVE).charpoly(), [1, -3, 3, -1])
    assert_equal(Matrix([[0.5, 1.0], [0.0, 2.0]]).charpoly(), [1.0, -2.5, 1.0])


def check_rational_eigenspaces():
    ((value, multiplicity, basis),) = Matrix(DEFECTIVE).eigenspaces()
    assert_equal((value, multiplicity, basis.flatten()), (1, 3, [1, 1, 1]))
    assert_equal(Matrix(DEFECTIVE).eig().values, [1.0, 1.0, 1.0])
    spaces = Matrix.parse("0.9 0.5; 0.1 0.5").eigenspaces()
    assert_equal([str(value) for value, _, _ in spaces], ["2/5", "1"])


def check_irrational_eigenspaces():
    A = Matrix.identity(2).kron(FIBONACCI)
    spaces = A.eigenspaces()
    assert_close([space[0] for space in spaces], [(1 - 5**0.5) / 2, (1 + 5**0.5) / 2])
    for value, multiplicity, basis in spaces:
        assert_equal((multiplicity, basis.cols), (2, 2))
        assert_close(A @ basis, basis * value)


def check_complex_eigenspaces():
    A = Matrix([[0, -1], [1, 0]])
    if HAS_COMPLEX:
        assert_equal(A.eigvals(), [complex(0, -1), complex(0, 1)])
        assert_equal(A.eigenspaces()[1][0], complex(0, 1))
        assert_equal(Matrix.parse("1 + 2i")[0, 0], complex(1, 2))
        assert_contains(str(explain("eig", A)), "lambda = -i")
    else:
        for function in (A.eig, A.eigvals, A.eigenspaces):
            assert_raises(MatrixError, "complex", function)
        assert_raises(MatrixError, "complex", Matrix.parse, "1+2i")


def check_course_explanations():
    assert_contains(str(explain("eig", FIBONACCI)), "(1 + sqrt(5))/2")
    assert_contains(explain("eig", DEFECTIVE).latex(), "not diagonalizable")
    assert_equal(explain("rank", DEFECTIVE).result, 3)
    assert_equal(explain("null_space", [[1, 2]]).result.flatten(), [-2, 1])
    assert_equal(explain("cofactor_expansion", DEFECTIVE).result, 1)
    assert_contains(str(explain("gram_schmidt", FIBONACCI)), "-sqrt(2)/2")
    assert_equal(explain("lstsq", [[1], [1]], [1, 3]).result, [2])


def check_matrix_market():
    text = "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 1\n2 1 1.0"
    assert_equal(Matrix.parse(text).tolist(), FIBONACCI)
