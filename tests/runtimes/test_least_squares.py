"""`lstsq` on tall matrices, with the algorithm and the heap of a board."""

import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purematrix import Matrix
from purematrix.linalg.blocked_least_squares import try_solve_columns
from tests.helpers.runtimes import BOARD_RUNTIMES, run_interpreter, run_micropython
from tests.helpers.strategies import random_generators

TALL_SCRIPT = """
from purematrix import Matrix

def compute_entry(i, j):
    return ((i + 3) * (j + 2) ** 3 * (i + j + 7) % 1009 - 504) * {unit}

A = Matrix([[compute_entry(i, j) for j in range(9)] for i in range(300)])
print(*A.lstsq([i % 17 / 4 for i in range(300)]))
"""
TIMESTAMP_SCRIPT = """
from purematrix import Matrix

offsets = range(0, 86_400, 60)
A = Matrix([[1_800_000_000 + offset, 1.0] for offset in offsets])
print(A.lstsq([0.002 * offset + 5 for offset in offsets])[0])
"""


@pytest.mark.parametrize("runtime", BOARD_RUNTIMES)
@pytest.mark.parametrize("unit", [1, 0.002])
def test_300_by_9_within_heap_limit(runtime, unit, build_feature_sets):
    script = TALL_SCRIPT.format(unit=unit)
    directory = build_feature_sets("linalg")

    output = run_micropython("-c", script, runtime=runtime, heap_kb=196, cwd=directory)

    expected = list(map(float, run_interpreter(sys.executable, "-c", script).split()))
    max_error = 1e-5 * max(map(abs, expected))
    assert list(map(float, output.split())) == pytest.approx(expected, abs=max_error)


@pytest.mark.parametrize("runtime", BOARD_RUNTIMES)
def test_slope_on_a_day_of_timestamps(runtime):
    output = run_micropython("-c", TIMESTAMP_SCRIPT, runtime=runtime, heap_kb=2048)

    # Matrix rounds the timestamps to multiples of 128 s, or of 512 s in 30 bits.
    assert float(output) == pytest.approx(0.002, rel=1e-4)


@given(
    rng=random_generators,
    log_perturbation=st.integers(-17, 0),
    log_scale=st.integers(0, 8),
)
def test_blocked_solution_equals_general_one(rng, log_perturbation, log_scale):
    A = rng.normal(size=(37, 4))
    A[:, 3] = A[:, 0] - A[:, 1] + 10.0**log_perturbation * A[:, 3]
    A *= 10.0 ** rng.integers(-log_scale, log_scale + 1, size=4)
    rows = A.tolist()
    right_sides = [rng.normal(size=37).tolist(), rng.integers(-9, 9, 37).tolist()]

    solutions = try_solve_columns(rows, right_sides, 0.0)

    assert solutions or log_perturbation < -8
    if solutions:
        assert Matrix(rows).rank() == 4
        for x, b in zip(solutions, right_sides, strict=True):
            np.testing.assert_allclose(x, Matrix(rows).lstsq(b), rtol=3e-16)
