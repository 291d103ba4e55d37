"""Real matrices are factored on a board whose runtime has no complex type."""

from tests.helpers.runtimes import run_micropython

SCRIPT = """
from purematrix import Matrix, MatrixError

A = Matrix([[4.0, 1, 0], [2, 3, 1], [0, 3, 8]])
Q, R = A.qr()
U, s, Vt = A.svd()
values, vectors = A.eig()
print((Q @ R).is_close(A), (U @ Matrix.diagonal(s) @ Vt).is_close(A))
print((vectors @ Matrix.diagonal(values)).is_close(A @ vectors))
try:
    Matrix([[0.0, -1], [1, 0]]).eig()
except MatrixError as error:
    print(error)
"""


def test_only_complex_eigenvalues_are_rejected():
    output = run_micropython("-c", SCRIPT, runtime="MICROPYTHON_FLOAT30", heap_kb=512)

    assert output.splitlines() == [
        "True True",
        "True",
        "the matrix has complex eigenvalues, but this runtime has no complex type",
    ]
