"""Both sides of each row of the table in docs/numpy.md give the same result."""

import re

import numpy as np
import pytest
import scipy.linalg

import purematrix
from tests.helpers.environment import ROOT

PAGE_TEXT = (ROOT / "docs" / "numpy.md").read_text(encoding="utf-8")
CALL_PAIRS = re.findall(r"(?m)^\| `(.+?)` \| `(.+?)` \|", PAGE_TEXT)
# Positive definite and without row swaps, so that every call in the table applies.
ROWS = [[4.0, 1.0, -2.0], [1.0, 3.0, 0.5], [-2.0, 0.5, 6.0]]
NAMESPACE = {
    **{name: getattr(purematrix, name) for name in purematrix.__all__},
    "np": np,
    "scipy": scipy,
    "a": np.array(ROWS),
    "A": purematrix.Matrix(ROWS),
    "b": [1.0, 2.0, 3.0],
    "u": [2.0, -1.0, 5.0],
    "v": [3.0, 7.0, -4.0],
}
CALLS_WITH_FREE_SIGNS = re.compile(r"\.(null_space|orth|qr|svd|eigh|eig)\(")


def test_every_table_row_is_parsed():
    assert len(CALL_PAIRS) == PAGE_TEXT.count("\n| `") > 0


@pytest.mark.parametrize(("numpy_call", "call"), CALL_PAIRS)
def test_calls_are_equivalent(numpy_call, call):
    expected = eval(numpy_call, dict(NAMESPACE))
    actual = eval(call, dict(NAMESPACE))

    if call == "A.eig()":
        order = np.argsort(expected.eigenvalues)
        expected = (expected.eigenvalues[order], expected.eigenvectors[:, order])
    if not isinstance(expected, tuple):
        actual, expected = [actual], [expected]
    for actual_part, expected_part in zip(actual, expected, strict=True):
        parts = [np.asarray(actual_part), np.asarray(expected_part)]
        if CALLS_WITH_FREE_SIGNS.search(numpy_call):
            parts = list(map(np.abs, parts))
        assert parts[0].shape == parts[1].shape
        np.testing.assert_allclose(*parts, rtol=1e-12, atol=1e-13)
