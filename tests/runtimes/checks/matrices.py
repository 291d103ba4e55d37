"""Conformance checks of purematrix."""

from array import array

from purematrix import (
    Matrix,
    MatrixError,
    NotPositiveDefiniteError,
    ShapeError,
    SingularMatrixError,
    cross,
    explain,
    hstack,
    kernels,
    outer,
    vstack,
)
from purematrix.runtime import HAS_COMPLEX

from .assertions import (
    DOUBLE_PRECISION,
    assert_close,
    assert_contains,
    assert_equal,
    assert_raises,
)
from .datasets import (
    APARTMENT_FEATURES,
    APARTMENT_PRICES,
    generate_conditioning_cases,
    make_pseudorandom,
)

SYMMETRIC = Matrix([[4.0, 1, 2], [1, 3, 0], [2, 0, 5]])
TALL = Matrix([[1.0, 2], [3, 4], [5, 7]])
TALL_SOLUTION = [-3 / 14, 0.5]  # The least-squares solution of TALL x = [1, 2, 2].
# By mantissa width: Hilbert matrices that are still regular to working precision.
MAX_HILBERT_SIZES = {53: 10, 24: 5, 22: 4}


def check_construction():
    A = Matrix([[1, 2], [3, 4]])
    assert_equal(Matrix.diagonal([1, 1]), Matrix.identity(2))
    incremented = Matrix.zeros(1, 2).with_entry(0, 1, 5).map(lambda x: x + 1)
    assert_equal(incremented.flatten(), [1, 6])
    stacked = vstack(hstack(A, A), Matrix([[1, 1, 1, 1]]))
    assert_equal(stacked.diagonal_entries(), [1, 4, 1])
    parsed = Matrix.parse("[0.5 2; 3/4 -1e1]")
    assert_equal(parsed, Matrix([[0.5, 2], [0.75, -10]]).exact())

    assert_raises(ShapeError, "row 1", Matrix, [[1, 2], [3]])
    assert_raises(MatrixError, "row 0, column 1", Matrix, [[1.0, float("nan")]])
    assert_raises(MatrixError, "column 1", Matrix, [[1, "2"]])
    assert_raises(MatrixError, "", Matrix.parse, "1e999999999")


def check_short_float_data():
    rows = [array("f", [0.1, 0.7]), array("f", [0.3, 2.1])]
    assert_equal(kernels.get_type_rounding(rows[0]), 2**-23)
    assert_equal(Matrix(rows).T.rounding, 2**-23)
    assert_equal(Matrix(rows).rank(), 1)


def check_byte_buffers():
    buffer = bytearray([1, 2, 3, 255])
    view = memoryview(buffer)
    A = Matrix([buffer[:2], view[2:]])
    assert_equal(A.data, ((1, 2), (3, 255)))
    assert_equal(Matrix.column(buffer), Matrix.column(view))
    assert_equal((A @ buffer[:2], A @ view[:2]), ([5, 513], [5, 513]))
    assert_equal(Matrix([memoryview(array("h", [-1, 300]))]).data, ((-1, 300),))


def check_empty_shapes():
    tall = Matrix([[], []])
    wide = tall.T
    assert_equal(repr(wide), "Matrix.zeros(0, 2)")
    assert_equal((tall @ wide, wide @ tall), (Matrix.zeros(2, 2), Matrix([])))
    assert_equal((wide.lstsq([]), wide.singular_values()), ([0, 0], []))
    assert_equal(wide.null_space(), Matrix.identity(2))
    assert_equal((Matrix([]).determinant(), tall.qr().R.shape), (1, (0, 0)))


def check_small_shapes():
    """There are more shapes than a small heap has kernels."""
    for m in range(1, 10, 2):
        for n in range(1, 10):
            A = Matrix([[i - 2 * j for j in range(n)] for i in range(m)])
            gram = [[kernels.dot(a, b) for b in A] for a in A]
            assert_equal((0.5 * A @ (A + A).T).tolist(), gram)


def check_access():
    A = Matrix([[1, 2], [3, 4]])
    assert_equal(A.data, ((1, 2), (3, 4)))
    assert_equal((A.rows, A.cols, A.shape), (2, 2, (2, 2)))
    assert_equal(A[1, 0], 3)
    assert_equal(A[0], (1, 2))
    assert_equal(A[:, 1], Matrix.column([2, 4]))
    assert_equal(A[:, [1, 1]], A[[True, True], (1, -1)])
    assert_equal(A[::-1].tolist(), [[3, 4], [1, 2]])
    assert_equal(list(A), [(1, 2), (3, 4)])
    assert_equal(len({A, A.T.transpose(), A.exact(), 1.0 * A}), 1)
    assert_equal(repr(A), "Matrix([[1, 2], [3, 4]])")
    assert_contains(Matrix.parse("1/2").latex(), "frac{1}{2}")


def check_arithmetic():
    A = Matrix([[1, 2], [3, 4]])
    assert_equal(A @ A, A**2)
    assert_equal(A.multiply(A), Matrix([[7, 10], [15, 22]]))
    assert_equal(A @ [1, 1], [3, 7])
    assert_equal([1, 1] @ A, [4, 6])
    assert_equal(A + A - 3 * A, -A)
    assert_equal(A * 2 / 4, 0.5 * A)
    assert_equal(A.hadamard(A)[1], (9, 16))
    assert_equal(A.kron(A)[3], (9, 12, 12, 16))
    assert_equal(A.trace(), 5)
    assert_equal((A.conjugate(), A.H), (A, A.T))
    assert_equal(A.norm(1), 6)
    assert_equal((A**-1).is_close([[-2, 1], [1.5, -0.5]]), True)
    assert_close([A.norm(), TALL.norm(2)], [30**0.5, 10.1914282571])
    assert_raises(TypeError, "hadamard", lambda: A * A)


def check_vector_products():
    assert_equal(cross([1, 2, 3], [4, 5, 6]), [-3, 6, -3])
    assert_equal(outer([1, 2], [3, 4]), Matrix([[3, 4], [6, 8]]))


def check_cofactors():
    A = SYMMETRIC
    assert_equal(A.adjugate(), Matrix([[15, -5, -6], [-5, 16, 2], [-6, 2, 11]]))
    assert_equal(A.exact().adjugate(), A.adjugate())
    assert_close([A.minor(0, 1), A.cofactor(0, 1)], [5, -5])
    assert_close((2.0 * Matrix.identity(13)).adjugate()[0, 0], 4096)
    assert_close(list((-A).exact().slogdet()), [-1, 3.7612001156936])
    assert_close((2.0**120 * Matrix.identity(9)).slogdet()[1], 748.5989550047)


def check_square_root():
    assert_close(SYMMETRIC.sqrtm() @ SYMMETRIC.sqrtm(), SYMMETRIC)
    assert_close(Matrix([[7, 10], [15, 22]]).sqrtm() ** 2, [[7, 10], [15, 22]])
    assert_close(Matrix([[0, 2], [-2, 0]]).sqrtm(), [[1, 1], [-1, 1]])
    assert_raises(MatrixError, "square root", Matrix([[0, 1], [0, 0]]).sqrtm)


def check_large_matrices():
    n = 20
    A = Matrix([[float((i * j + i) % 7) for j in range(n)] for i in range(n)])
    assert_equal((A @ A)[3, 5], sum([A[3, k] * A[k, 5] for k in range(n)]))

    regular = A + 90 * Matrix.identity(n)
    ones = [1] * n
    assert_close(regular @ regular.inverse(), Matrix.identity(n))
    assert_close(regular.solve(regular @ ones), ones)


def check_float_systems():
    A = SYMMETRIC
    adjugate = [[15, -5, -6], [-5, 16, 2], [-6, 2, 11]]
    assert_close([A.determinant(), A.inverse() * 43], [43, adjugate])
    assert_close(
        [A.solve([12, 7, 17]), A.cond(), A.rank()], [[1, 2, 3], 3.595389920857, 3]
    )
    assert_close(TALL.lstsq([1, 2, 2]), TALL_SOLUTION)
    assert_close(TALL.pinv() @ [1, 2, 2], TALL_SOLUTION)
    assert_close(Matrix([[2e-11, 3e10], [5e-11, 4e10]]).determinant(), -0.7)


def check_complex_system():
    if HAS_COMPLEX:
        i = complex(0, 1)
        assert_close(Matrix([[i, 2], [0, 1 + i]]).solve([2 + i, 1 + i]), [1, 1])


def check_exact_systems():
    unimodular = Matrix([[300000007, 300000008], [300000006, 300000007]])
    assert_equal(unimodular.determinant(), 1)
    inverse = Matrix.parse("1/2 1/3; 1/3 1/4").inverse()
    assert_equal(inverse, Matrix([[18, -24], [-24, 36]]))
    assert_equal(Matrix.parse("1 2; 2 4").rref(), Matrix([[1, 2], [0, 0]]))


def check_singular_systems():
    assert_close(Matrix([[0.1, 0.2], [0.3, 0.6]]).null_space(), [-2, 1])
    singular = Matrix([[0.7, -0.2, -0.3], [-0.4, 0.6, -0.1], [-0.3, -0.4, 0.4]])
    assert_equal(singular.rank(), 2)
    assert_equal(singular.column_space(), singular[:, :2])
    assert_raises(SingularMatrixError, "singular", singular.inverse)
    tenths = Matrix([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]])
    assert_raises(SingularMatrixError, "singular", tenths.solve, [1, 2, 4])


def check_integer_conversions():
    values = [0.1, -700.7, 1 / 3, 123456.789]
    integers, exponent = kernels.to_integers(values)
    assert_equal(integers, [kernels.fixed(x, -exponent) for x in values])
    assert_equal([kernels.quotient(n, 1, exponent) for n in integers], values)


def check_computed_rank():
    shifted = SYMMETRIC - SYMMETRIC.eigh().values[1] * Matrix.identity(3)
    assert_equal(shifted.null_space().cols, 1)
    assert_equal((Matrix.identity(3) - TALL @ TALL.pinv()).rank(), 1)
    assert_equal(Matrix([[1, 2], [2, 4.001]]).rank(rtol=1e-3), 1)


def check_timestamp_least_squares():
    offsets = range(0, 86_400, 256)  # exact as 32-bit timestamps
    A = Matrix([[float(1_800_000_000 + offset), 1.0] for offset in offsets])
    slope, _ = A.lstsq([0.002 * offset + 5 for offset in offsets])
    assert_close(slope * 500, 1)


def check_stiff_exponential():
    assert_close(Matrix([[-1.0, 0], [1, -1e17]]).expm()[0], [0.3678794411714, 0])


def assert_matches_exact_arithmetic(A, b):
    exact_inverse = A.exact().inverse()
    assert_close(A.inverse(), exact_inverse.map(kernels.to_float))
    assert_close(A.solve(b), list(map(kernels.to_float, exact_inverse @ b)))


def check_accuracy_guarantee():
    n = MAX_HILBERT_SIZES[kernels.MANTISSA]
    hilbert = Matrix([[1 / (i + j + 1) for j in range(n)] for i in range(n)])
    assert_matches_exact_arithmetic(hilbert, [1] * n)

    for seed, n, perturbation in generate_conditioning_cases():
        rank_one = make_pseudorandom(n, 1, seed) @ make_pseudorandom(1, n, seed + 50)
        A = rank_one + perturbation * make_pseudorandom(n, n, seed + 9)
        assert_matches_exact_arithmetic(A, list(range(n)))


def check_triangular_factorizations():
    A = SYMMETRIC
    lu = A.lu()
    P, L, U = lu
    assert_close([L @ U, lu.solve([12, 7, 17])], [P @ A, [1, 2, 3]])

    qr = TALL.qr()
    assert_close(
        [qr.Q @ qr.R, qr.Q.T @ qr.Q, qr.solve([1, 2, 2])],
        [TALL, Matrix.identity(2), TALL_SOLUTION],
    )

    assert_close(A.cholesky() @ A.cholesky().T, A)
    assert_raises(NotPositiveDefiniteError, "positive definite", (-A).cholesky)


def check_spectral_factorizations():
    U, s, Vt = TALL.svd()
    assert_close(
        [s, U @ Matrix.diagonal(s) @ Vt], [[10.1914282571, 0.3671376859439], TALL]
    )

    values, vectors = SYMMETRIC.eigh()
    expected_values = [1.8548973088, 3.476023602918, 6.669079088282]
    assert_close(
        [values, SYMMETRIC @ vectors],
        [expected_values, vectors @ Matrix.diagonal(values)],
    )

    rotation = Matrix([[0, 1], [-1, 0]])
    if HAS_COMPLEX:
        values, vectors = rotation.eig()
        assert_close(
            [values[0] * values[1], values[0] + values[1], rotation @ vectors],
            [1, 0, vectors @ Matrix.diagonal(values)],
        )
    assert_close(Matrix([[1, 2], [3, 2]]).eig().values, [-1, 4])
    assert_close(rotation.expm()[0], [0.5403023058681, 0.8414709848079])


def check_exact_eigenvalues():
    A = Matrix([[0, 1, 0], [0, 0, 1], [1, -3, 3]])
    assert_equal(A.charpoly(), [1, -3, 3, -1])
    assert_equal(A.eigenspaces(), [(1, 3, Matrix.column([1, 1, 1]))])
    assert_equal((A.eigvals(), A.eig().values), ([1, 1, 1], [1, 1, 1]))
    assert_close(Matrix([[1.0, 2], [3, 2]]).eigvals(), [-1, 4])


def check_gram_factorization():
    X = Matrix([[1, 1, 2], [1, 2, 4], [1, 4, 8]])
    factorization = (X.T @ X).factor_gram([0.0] * 3)
    assert_equal(factorization.independent_columns, [0, 1])
    assert_equal(factorization.redundant_columns, [2])


def check_explain():
    A = Matrix([[2, 1], [7, 4]])
    steps = explain("inverse", A)
    assert_equal(steps.result, A**-1)
    assert_contains(str(steps), "R2 <- R2 - 7/2 R1")
    assert_contains(steps.latex(), "leftarrow")
    assert_equal(explain("determinant", A).result, 1)
    assert_equal(explain("rref", A).result, Matrix.identity(2))
    assert_equal(explain("solve", A, [3, 11]).result, [1, 1])
    assert_equal(explain("multiply", A, A).result, A @ A)
    assert_equal(explain("lu", A).result.U[1, 1] * 2, 1)
    underdetermined = explain("solve", [[0.1, 0.2], [1, 2]], [1, 10])
    assert_contains(str(underdetermined), "infinitely many")


def check_kernels():
    columns = [[1, 1, 1], [1, 2, 4], [2, 4, 8]]
    float_columns = [[float(x) for x in column] for column in columns]
    gram = kernels.exact_gram(columns)
    assert_close(
        [kernels.gram(float_columns), kernels.dot(columns[0], columns[1])], [gram, 7]
    )
    assert_equal(kernels.SymmetricSolver(gram, [0.0] * 3).redundant, [2])
    assert_equal(kernels.quotient(10**400, 10**399), 10)


def check_apartment_example():
    X = Matrix([row + [1] for row in APARTMENT_FEATURES])
    gram = X.T @ X
    # The terms of the product with the inverse cancel, which amplifies its rounding.
    max_error = 0.5 if DOUBLE_PRECISION else 20 * kernels.EPS / 2**-23
    for invert in (gram.regularizedInverse, gram.regularized_inverse):
        coefficients = invert(0.01, 4) @ (X.T @ APARTMENT_PRICES)
        price = Matrix([[60, 5, 4, 12, 1]]) @ coefficients
        assert_close(price, 80_003, max_error / 80_003)
