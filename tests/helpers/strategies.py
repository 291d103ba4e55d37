"""Hypothesis strategies and generators of test matrices."""

import numpy as np
from hypothesis import strategies as st

random_generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
matrix_sizes = st.integers(1, 12)


def make_hilbert(n):
    return [[1 / (i + j + 1) for j in range(n)] for i in range(n)]


def make_orthogonal(rng, n):
    return np.linalg.qr(rng.normal(size=(n, n)))[0]


def make_conditioned(rng, n, digits):
    """Return a random matrix with condition number 10**digits."""
    left = make_orthogonal(rng, n)
    right = make_orthogonal(rng, n)
    return left * np.logspace(0, -digits, n) @ right


@st.composite
def structured_matrices(draw, square=False):
    """Dense, zero, low-rank, permutation, sparse and graded matrices at any scale."""
    rng = draw(random_generators)
    m = draw(matrix_sizes)
    n = m if square else draw(matrix_sizes)
    rank = draw(st.integers(1, min(m, n)))

    def make_repeated_singular_values():
        q = make_orthogonal(rng, m)
        return q * rng.integers(1, 3, m) @ q.T @ np.eye(m, n)

    factories = [
        lambda: rng.normal(size=(m, n)),
        lambda: np.zeros((m, n)),
        lambda: np.ones((m, n)),
        lambda: rng.normal(size=(m, rank)) @ rng.normal(size=(rank, n)),
        lambda: np.eye(m, n)[rng.permutation(m)],
        lambda: rng.integers(-2, 3, size=(m, n)) * (rng.random((m, n)) < 0.4),
        lambda: rng.normal(size=(m, n)) * 10.0 ** rng.integers(-30, 30, size=(m, n)),
        lambda: np.eye(m, n) + np.eye(m, n, -1),
        make_repeated_singular_values,
    ]
    matrix = draw(st.sampled_from(factories))()
    return matrix * draw(st.sampled_from([1.0, 1.0, 1e-170, 1e170]))


@st.composite
def regression_problems(draw, ill_conditioned=True):
    """(X, y, weights) with more rows than columns.

    An `ill_conditioned` problem has mixed units, offsets and nearly collinear columns.
    """
    rng = draw(random_generators)
    p = draw(st.integers(1, 6))
    n = draw(st.sampled_from([p + 3, 30, 300]))
    X = rng.normal(size=(n, p))
    if ill_conditioned and p > 1:
        X[:, -1] = X[:, 0] + X[:, -1] * draw(st.sampled_from([1, 1, 0.2, 1e-2, 1e-5]))
    signal = X @ rng.normal(size=p)
    noise = rng.normal(size=n)
    if ill_conditioned:
        y = signal + noise * draw(st.sampled_from([1, 1e-2, 1e-6]))
        X = (X + rng.choice([0, 0, 10, 1e5], p)) * 10.0 ** rng.integers(-9, 10, p)
        y = (y + rng.choice([0, 1e6])) * 10.0 ** rng.integers(-9, 10)
    else:
        y = signal + noise
        X = (X + rng.integers(0, 5, p)) * 10.0 ** rng.integers(-1, 3, p)
    weights = rng.uniform(0.1, 3, n).tolist() if draw(st.booleans()) else None
    return X.tolist(), y.tolist(), weights
