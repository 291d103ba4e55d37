"""Large systems that fail the condition check are refined in floats."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purematrix import Matrix, SingularMatrixError
from purematrix.linalg import float_solve
from tests.helpers.oracles import compute_relative_error, to_float_array
from tests.helpers.strategies import make_conditioned, random_generators


@given(
    random_generators,
    st.integers(13, 16),
    st.floats(0, 13),
    st.sampled_from([0, 4, 12]),
)
def test_result_is_accurate_in_equilibrated_units(rng, n, digits, max_exponent):
    row_scales = 2.0 ** rng.integers(-max_exponent, max_exponent + 1, n)
    column_scales = 2.0 ** rng.integers(-max_exponent, max_exponent + 1, n)
    base = make_conditioned(rng, n, digits)
    rows = (base * row_scales[:, None] * column_scales).tolist()
    b = base @ rng.normal(size=n)
    exact_inverse = Matrix(base).exact().inverse()

    inverse = float_solve.try_inverse(rows, 0.0)
    solutions = float_solve.try_solve(rows, [(b * row_scales).tolist(), [0.0] * n], 0.0)

    if max_exponent == 0 and digits < 8:
        assert inverse and solutions
    if inverse:
        actual = np.array(inverse) * column_scales[:, None] * row_scales
        assert compute_relative_error(actual, to_float_array(exact_inverse)) < 1e-10
    if solutions:
        expected = to_float_array(exact_inverse @ Matrix.column(b).exact())[:, 0]
        assert compute_relative_error(solutions[0] * column_scales, expected) < 1e-10
        assert not any(solutions[1])


@pytest.mark.parametrize("scale", [1e-305, 1e-290, 1, 1e290])
@pytest.mark.parametrize("b_scale", [1e-10, 1])
def test_refinement_at_float_range_limits(scale, b_scale):
    rng = np.random.default_rng(0)
    A = Matrix(make_conditioned(rng, 14, 8) * scale)
    b = Matrix.column(rng.normal(size=14) * scale * b_scale)

    expected = to_float_array(A.exact().solve(b.exact()))

    assert compute_relative_error(np.array(A.solve(b)), expected) < 1e-14


def test_refinement_skips_unrepresentable_ints():
    rng = np.random.default_rng(1)
    large = make_conditioned(rng, 14, 9) * 2.0**80
    A = Matrix([[int(x) + int(rng.integers(2**25)) for x in row] for row in large])
    b = list(range(14))

    assert A.inverse() == A.exact().inverse().map(float)
    assert A.solve(b) == [float(x) for x in A.exact().solve(b)]


def test_float32_singularity_uses_float32_precision():
    a = make_conditioned(np.random.default_rng(2), 14, 12).astype(np.float32)

    with pytest.raises(SingularMatrixError):
        Matrix(a).inverse()
    with pytest.raises(SingularMatrixError):
        Matrix(a).solve([1.0] * 14)
