"""Matrix.parse on Matrix Market text, with SciPy as the writer and the oracle."""

import io
from fractions import Fraction

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from purematrix import Matrix, MatrixError
from tests.helpers.environment import get_reference_path
from tests.helpers.strategies import random_generators

BANNER = "%%MatrixMarket matrix coordinate real general\n"
SYMMETRIZERS = {
    "general": lambda A: A[:, : len(A) // 2 + 1],
    "symmetric": lambda A: A + A.T,
    "skew-symmetric": lambda A: A - A.T,
    "hermitian": lambda A: A + 1j * A.T + (A + 1j * A.T).conj().T,
}


@given(
    random_generators,
    st.integers(1, 5),
    st.sampled_from(list(SYMMETRIZERS)),
    st.sampled_from([1, 0.125, 0.5 + 2j]),
    st.sampled_from([np.asarray, scipy.sparse.coo_array]),
)
def test_scipy_output_round_trips(rng, n, symmetry, unit, convert):
    A = SYMMETRIZERS[symmetry](rng.integers(-2, 3, (n, n)) * unit)
    file = io.BytesIO()
    scipy.io.mmwrite(file, convert(A), symmetry=symmetry, comment="two\nlines")

    assert Matrix.parse(file.getvalue().decode()) == Matrix(A)


@pytest.mark.parametrize("name", ["ash219", "gent113", "lund_a", "west0067"])
def test_harwell_boeing_matrix_matches_scipy(name):
    path = get_reference_path(f"mtx/{name}.mtx")

    A = Matrix.parse(path.read_text())

    expected = scipy.io.mmread(path, spmatrix=False).toarray()
    assert A.map(float) == Matrix(expected)


@pytest.mark.parametrize(
    "text",
    [
        BANNER + "2 2 2\n1 2 0.1\n2 1 -3",
        "\ufeff" + BANNER + "%\r\n\r\n 2\t2  2 \r\n1 2 1.0D-01\r\n2 1 \u22123\r\n\r\n",
        "\n% title\n" + BANNER.upper() + "2 2 2\n1 2 .1\n% note\n2 1 -3",
        BANNER[1:] + "2 2 3\n1 2 0.1\n2 1 -1\n2 1 -2",
        "%% MatrixMarket matrix array double general\n2 2\n0\n-3\n0.1\n0",
        "% converted from MatrixMarket\n0 0.1\n-3 0",
    ],
)
def test_dialects_give_exact_entries(text):
    assert Matrix.parse(text).data == ((0, Fraction(1, 10)), (-3, 0))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("%%MatrixMarket matrix array\n1 1\n1", "expected a banner such as"),
        (BANNER.replace("real", "text") + "1 1 0", "column 34: expected complex or"),
        ("%%MatrixMarket matrix array pattern general\n1 1", "coordinate layout"),
        (BANNER, "size of the matrix is missing"),
        (BANNER + "2 2", "line 2, column 1: expected 3 numbers on this line, got 2"),
        (BANNER + "99999999 2 0", "number of rows must be from 1 to 1000"),
        (BANNER + "2 1001 0", "number of columns must be from 1 to 1000"),
        (BANNER + "2 2 2\n1 1 5", "requires 2 entries, but 1 follow"),
        (BANNER + "2 2 0\n1 1 5", "requires 0 entries, but 1 follow"),
        (BANNER + "2 2 1\n0 1 5", "line 3, column 1: the row must be from 1 to 2"),
        (BANNER + "2 2 1\n1 1.5 5", "line 3, column 3: the column must be from"),
        (BANNER + "2 2 1\n1 1 1,5", "line 3, column 5: '1,5' is not a number"),
        (BANNER + "2 2 1\n1 1", "expected 3 numbers"),
        (BANNER.replace("general", "symmetric") + "2 3 0", "must be square"),
        (BANNER.replace("general", "symmetric") + "2 2 2\n1 2 5\n2 1 5", "triangle"),
        (BANNER.replace("general", "skew-symmetric") + "1 1 1\n1 1 5", "diagonal"),
        (BANNER.replace("real", "complex") + "1 1 1\n1 1 0 1e400", "overflows"),
        (BANNER.replace("real", "complex") + "1 1 2" + "\n1 1 0 1e308" * 2, "sum"),
    ],
)
def test_invalid_text_message(text, message):
    with pytest.raises(MatrixError, match=message):
        Matrix.parse(text)
