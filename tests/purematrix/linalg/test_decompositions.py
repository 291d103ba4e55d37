"""Each decomposition against its defining identity, and against NumPy or SciPy."""

import numpy as np
import pytest
import scipy.io
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st

from purematrix import (
    ConvergenceError,
    Matrix,
    MatrixError,
    NotPositiveDefiniteError,
    SingularMatrixError,
)
from purematrix.linalg.eigen_general import compute_eigenvalues
from tests.helpers.environment import get_reference_path
from tests.helpers.oracles import EPS, compute_relative_error
from tests.helpers.strategies import (
    make_hilbert,
    make_orthogonal,
    matrix_sizes,
    random_generators,
    structured_matrices,
)


def assert_reconstructs(actual, a):
    scale = np.abs(a).max() or 1.0
    error = np.linalg.norm((np.asarray(actual) - a) / scale)
    assert error <= 50 * max(a.shape) * EPS * np.linalg.norm(a / scale, 2)


def assert_orthonormal(Q):
    assert_reconstructs(Q.H @ Q, np.eye(Q.cols))


def is_complex(a):
    return np.iscomplexobj(np.asarray(a))


def assert_dtypes(a, *results):
    types = {type(x) for result in results for row in result for x in row}
    assert types == {complex if is_complex(a) else float}


def check_lu(a):
    P, L, U = Matrix(a).lu()

    assert_reconstructs(P.T @ L @ U, a)
    assert not np.triu(L, 1).any()
    assert not np.tril(U, -1).any()
    assert np.abs(np.asarray(L)).max() == pytest.approx(1, abs=2 * EPS * is_complex(L))
    assert set(L.diagonal_entries()) == {1}
    assert_dtypes(a, L, U)


def check_qr(a):
    Q, R = Matrix(a).qr()

    assert_reconstructs(Q @ R, a)
    assert_orthonormal(Q)
    assert R.shape == (min(a.shape), a.shape[1])
    assert not np.tril(R, -1).any()
    assert all(z == abs(z) for z in R.diagonal_entries())
    assert_dtypes(a, Q, R)


def check_svd(a):
    U, s, Vt = Matrix(a).svd()

    assert_reconstructs(U @ Matrix.diagonal(s) @ Vt, a)
    assert_orthonormal(U)
    assert_orthonormal(Vt.H)
    assert_reconstructs(np.diag(s), np.diag(np.linalg.svd(a, compute_uv=False)))
    assert Matrix(a).norm(2) == s[0]
    assert_dtypes(a, U, Vt)


def check_eigh(a):
    hermitian = a + a.conj().T

    values, vectors = Matrix(hermitian).eigh()

    assert_reconstructs(vectors @ Matrix.diagonal(values) @ vectors.H, hermitian)
    assert_orthonormal(vectors)
    assert values == sorted(values)
    assert_dtypes(a, vectors)


def check_eig(a):
    values, vectors = Matrix(a).eig()

    v = np.asarray(vectors)
    scale = np.abs(a).max() or 1.0
    residual = np.linalg.norm((a @ v - v * values) / scale)
    assert residual <= 50 * len(a) * EPS * np.linalg.norm(a / scale)
    np.testing.assert_allclose(np.linalg.norm(v, axis=0), 1, rtol=1e-14)
    assert values == sorted(values, key=lambda z: (z.real, z.imag))
    if is_complex(a):
        assert_dtypes(a, [values], vectors)
    else:
        assert set(values) == {z.conjugate() for z in values}


@pytest.mark.parametrize("check", [check_lu, check_qr, check_svd])
@given(a=structured_matrices())
def test_rectangular_matrix(check, a):
    check(a)


@pytest.mark.parametrize("check", [check_eigh, check_eig])
@given(a=structured_matrices(square=True))
def test_square_matrix(check, a):
    check(a)


@st.composite
def complex_matrices(draw, square=False):
    """A structured matrix with complex phases, or with an imaginary part added."""
    a = draw(structured_matrices(square=square))
    rng = draw(random_generators)
    left, right = (np.exp(1j * rng.uniform(0, 7, size)) for size in a.shape)
    variants = [
        a + 0j,
        a * 1j,
        a * np.outer(left, right),
        a * np.outer(left, left.conj()) if square else a * right,
        a * np.exp(1j * rng.uniform(0, 7, a.shape)),
        a + 1j * a[::-1],
    ]
    return variants[draw(st.integers(0, len(variants) - 1))]


@pytest.mark.parametrize("check", [check_lu, check_qr, check_svd])
@given(a=complex_matrices())
def test_complex_rectangular_matrix(check, a):
    check(a)


@pytest.mark.parametrize("check", [check_eigh, check_eig])
@given(a=complex_matrices(square=True))
def test_complex_square_matrix(check, a):
    check(a)


def make_gram_schmidt_cases(n):
    """Return matrices on which Gram-Schmidt loses orthogonality, at once or slowly."""
    rotation = make_orthogonal(np.random.default_rng(0), n)
    upper_ones = np.triu(np.ones((n, n)), 1)
    return {
        "hilbert": np.array(make_hilbert(n)),
        "lauchli": np.vstack([np.ones(n - 1), 1e-8 * np.eye(n - 1)]) @ np.eye(n - 1, n),
        "bidiagonal": rotation @ (0.6 * np.eye(n) + np.eye(n, k=1)),
        "triangular": rotation @ (np.eye(n) - 0.2 * upper_ones),
        "wilkinson": np.diag(abs(np.arange(n) - n / 2)) / 2 + np.eye(n, k=1),
        "graded": rotation * np.logspace(0, -40, n) @ rotation.T,
        "clustered": rotation * (1 + np.arange(n) % 3) @ rotation.T,
    }


@pytest.mark.parametrize("check", [check_qr, check_svd, check_eigh, check_eig])
@pytest.mark.parametrize("name", make_gram_schmidt_cases(2))
def test_basis_remains_orthonormal(check, name):
    check(make_gram_schmidt_cases(48)[name])


@pytest.mark.parametrize("check", [check_qr, check_svd, check_eigh, check_eig])
def test_large_complex_matrix(check):
    rng = np.random.default_rng(0)

    check(rng.normal(size=(32, 32)) + 1j * rng.normal(size=(32, 32)))
    check(np.roll(np.eye(32), 1, axis=0) * 1j)


def test_qr_of_triangular_matrix_is_exact():
    A = Matrix([[1, 1, 3], [0, 1e-40, 2], [0, 0, 0]])

    assert tuple(A.qr()) == (Matrix.identity(3), A)


@given(
    random_generators, st.integers(0, 4), st.integers(0, 4), st.sampled_from([0, 1j])
)
def test_isolated_eigenvalues_are_exact(rng, upper_size, lower_size, imaginary_unit):
    sizes = [1, upper_size, 1, 1, lower_size, 1]
    labels = np.repeat(range(len(sizes)), sizes)
    n = len(labels)
    a = rng.normal(size=(n, n)) + imaginary_unit * rng.normal(size=(n, n))
    a *= labels[:, None] <= labels
    isolated = [a[i, i] for i in range(n) if sizes[labels[i]] == 1]
    order = rng.permutation(n)
    a = a[order][:, order]

    values = Matrix(a).eig().values

    check_eig(a)
    assert compute_eigenvalues(Matrix(a).data) == pytest.approx(values, rel=1e-12)
    for value in isolated:
        assert value in values
        assert Matrix(a - value * np.eye(n)).null_space().cols == 1


@given(random_generators, matrix_sizes, st.sampled_from([0, 40]))
def test_complex_eigenvalues_match_numpy(rng, n, max_exponent):
    a = rng.normal(size=(n, n)) + 1j * rng.normal(size=(n, n))
    scales = 2.0 ** rng.integers(-max_exponent, max_exponent + 1, n)
    expected = np.sort_complex(np.linalg.eigvals(a))
    A = Matrix(a * scales / scales[:, None])

    assert compute_relative_error(A.eig().values, expected) < 1e-10
    assert compute_relative_error(compute_eigenvalues(A.data), expected) < 1e-10


@pytest.mark.parametrize("check", [check_svd, check_eigh, check_eig])
def test_values_within_rounding_error_converge(check):
    rng = np.random.default_rng(0)

    for n in [2, 3, 4, 5] * 150:
        check(make_orthogonal(rng, n) * rng.uniform(0.5, 2))
        superdiagonal = np.diag(rng.uniform(0.5, 4, n - 1) * EPS, 1)
        check((np.eye(n) + superdiagonal) * rng.uniform(0.5, 2))


@pytest.mark.parametrize(
    ("name", "rank"),
    [("west0067", 67), ("lund_a", 147), ("gent113", 107), ("ash219", 85)],
)
def test_harwell_boeing_matrix(name, rank):
    path = get_reference_path(f"mtx/{name}.mtx")
    a = scipy.io.mmread(path, spmatrix=False).toarray().astype(float)
    b = np.cos(np.arange(len(a)))
    A = Matrix(a)
    checks = [check_lu, check_qr, check_svd]
    if A.rows == A.cols:
        checks += [check_eigh, check_eig]

    for check in checks:
        check(a)
    null_space = A.null_space()
    assert A.rank() == rank == A.cols - null_space.cols
    assert np.abs(a @ np.asarray(null_space)).max(initial=0) < 1e-12
    assert compute_relative_error(A.lstsq(b), np.linalg.lstsq(a, b)[0]) < 1e-9
    if name == "lund_a":
        assert_reconstructs(A.cholesky() @ A.cholesky().T, a)
    if name == "west0067":
        assert compute_relative_error(A.expm(), scipy.linalg.expm(a)) < 1e-13
    if name == "gent113":
        with pytest.raises(SingularMatrixError):
            A.inverse()
    else:
        assert A.cond() == pytest.approx(np.linalg.cond(a), rel=1e-8)


@given(random_generators, matrix_sizes, st.sampled_from([0, 40]))
def test_eigenvalues_match_numpy_at_any_scale(rng, n, max_exponent):
    a = rng.normal(size=(n, n))
    scales = 2.0 ** rng.integers(-max_exponent, max_exponent + 1, n)
    expected = np.sort_complex(np.linalg.eigvals(a))

    values = Matrix(a * scales / scales[:, None]).eig().values

    assert compute_relative_error(values, expected) < 1e-10
    assert all(isinstance(z, float) or z.imag for z in values)


@pytest.mark.parametrize(
    ("method", "module"),
    [("svd", "svd"), ("eigh", "eigen_symmetric"), ("eig", "schur")],
)
def test_sweep_limit_raises(method, module, monkeypatch):
    monkeypatch.setattr(f"purematrix.linalg.{module}.MAX_SWEEPS", -3)
    A = Matrix(make_hilbert(3))
    if method == "eig":
        A = A.with_entry(0, 1, 5)  # a symmetric matrix would use eigh

    with pytest.raises(ConvergenceError):
        getattr(A, method)()


@given(random_generators, matrix_sizes, st.sampled_from([1, 1e-170, 1e170]))
def test_cholesky_matches_numpy(rng, n, scale):
    root = rng.normal(size=(n + 2, n))
    a = root.T @ root * scale

    assert compute_relative_error(Matrix(a).cholesky(), np.linalg.cholesky(a)) < 1e-11


def test_cholesky_rejects_indefinite_matrix():
    with pytest.raises(NotPositiveDefiniteError) as error_info:
        Matrix([[1, 2], [2, 1]]).cholesky()

    assert error_info.value.index == 1


@pytest.mark.parametrize("method", [Matrix.cholesky, Matrix.eigh])
def test_symmetric_method_rejects_asymmetric_matrix(method):
    with pytest.raises(MatrixError, match=r"symmetric.*\[1, 0\]") as error_info:
        method(Matrix([[4, 1], [2, 4]]))

    assert error_info.value.position == (1, 0)


@given(random_generators, matrix_sizes, st.sampled_from([0, 1e-170, 0.01, 1, 10]))
def test_expm_matches_scipy(rng, n, scale):
    a = rng.normal(size=(n, n)) * scale

    assert compute_relative_error(Matrix(a).expm(), scipy.linalg.expm(a)) < 1e-11


def test_expm_with_large_entries():
    expected = [[np.e, 1e10 * np.sinh(1)], [0, 1 / np.e]]

    np.testing.assert_allclose(
        Matrix([[1, 1e10], [0, -1]]).expm(), expected, rtol=1e-13
    )
    assert Matrix([[0, 1e170], [0, 0]]).expm() == Matrix([[1, 1e170], [0, 1]])
    assert Matrix([[-1e170]]).expm() == Matrix([[0]])
    with pytest.raises(MatrixError, match="overflows"):
        Matrix([[1000]]).expm()
