"""The workloads of control_loops.py. This script runs on MicroPython, and prints JSON.

The argument "speed" selects durations in seconds, and "garbage" the allocated bytes.
"""

import gc
import json
import sys
import time

from purematrix import Matrix

ROUND_COUNT = 5
SAMPLE_SECONDS = 0.05  # long enough to include garbage collections
DT = 0.01  # the sampling interval of the Kalman filter, in seconds
MEASUREMENT = [1.0, 2.0, 3.0]


def multiply_lists(a, b):
    inner_size = len(b)
    width = len(b[0])
    result = [[0.0] * width for _ in a]
    for i in range(len(a)):
        for j in range(width):
            total = 0.0
            for k in range(inner_size):
                total += a[i][k] * b[k][j]
            result[i][j] = total
    return result


def add_lists(a, b):
    width = len(a[0])
    result = [[0.0] * width for _ in a]
    for i in range(len(a)):
        for j in range(width):
            result[i][j] = a[i][j] + b[i][j]
    return result


def subtract_lists(a, b):
    width = len(a[0])
    result = [[0.0] * width for _ in a]
    for i in range(len(a)):
        for j in range(width):
            result[i][j] = a[i][j] - b[i][j]
    return result


def transpose_lists(a):
    return [[row[j] for row in a] for j in range(len(a[0]))]


def invert_lists(a):
    """Gauss-Jordan elimination without pivoting, for a positive definite matrix."""
    size = len(a)
    rows = [row[:] for row in a]
    for k in range(size):
        pivot = rows[k][k]
        rows[k][k] = 1.0
        for j in range(size):
            rows[k][j] /= pivot
        for i in range(size):
            if i != k:
                factor = rows[i][k]
                rows[i][k] = 0.0
                for j in range(size):
                    rows[i][j] -= factor * rows[k][j]
    return rows


def make_kalman_model():
    """Return F, H, Q, R and I, for 3 measured positions and their 3 velocities."""
    identity = Matrix.identity(6)
    F = identity + DT * Matrix([[int(j == i + 3) for j in range(6)] for i in range(6)])
    return F, 1.0 * identity[:3], 0.001 * identity, 0.25 * Matrix.identity(3), identity


def step_with_matrices(model, x, P):
    """Predict and update, with the Joseph form of the covariance."""
    F, H, Q, R, identity = model
    x = F @ x
    P = F @ P @ F.T + Q
    innovation = Matrix.column(MEASUREMENT) - H @ x
    gain = P @ H.T @ (H @ P @ H.T + R).inverse()
    complement = identity - gain @ H
    return x + gain @ innovation, complement @ P @ complement.T + gain @ R @ gain.T


def transform_covariance(a, covariance):
    return multiply_lists(multiply_lists(a, covariance), transpose_lists(a))


def step_with_lists(model, x, P):
    """The operations of `step_with_matrices`."""
    F, H, Q, R, identity = model
    x = multiply_lists(F, x)
    P = add_lists(transform_covariance(F, P), Q)
    innovation = subtract_lists([[z] for z in MEASUREMENT], multiply_lists(H, x))
    inverse = invert_lists(add_lists(transform_covariance(H, P), R))
    gain = multiply_lists(multiply_lists(P, transpose_lists(H)), inverse)
    complement = subtract_lists(identity, multiply_lists(gain, H))
    x = add_lists(x, multiply_lists(gain, innovation))
    P = add_lists(transform_covariance(complement, P), transform_covariance(gain, R))
    return x, P


def make_kalman_pair():
    """Return one step on Matrix objects, and the same step on lists."""
    model = make_kalman_model()
    x = Matrix.column([0.5] * 6)
    P = Matrix.diagonal([10.0] * 6)
    arguments = ([A.tolist() for A in model], x.tolist(), P.tolist())
    for actual, expected in zip(
        step_with_matrices(model, x, P), step_with_lists(*arguments)
    ):
        assert actual.is_close(expected)
    return lambda: step_with_matrices(model, x, P), lambda: step_with_lists(*arguments)


def generate_pairs():
    """Yield (operation, function on Matrix objects, function on lists)."""
    for n in range(2, 9):
        for operation, function, baseline in make_square_pairs(n):
            assert function().is_close(baseline())
            yield f"{operation}, {n} x {n}", function, baseline
    function, baseline = make_kalman_pair()
    yield "Kalman step, 6 states", function, baseline


def make_square_pairs(n):
    rows = [[(i * j % 7 + 1) / 3 for j in range(n)] for i in range(n)]
    A = Matrix(rows)
    return [
        ("product", lambda: A @ A, lambda: multiply_lists(rows, rows)),
        ("sum", lambda: A + A, lambda: add_lists(rows, rows)),
    ]


def measure_seconds(function):
    """Return the mean processor time of a call, over at least SAMPLE_SECONDS."""
    gc.collect()
    call_count = 0
    elapsed = 0
    start = time.clock()
    while elapsed < SAMPLE_SECONDS:
        for _ in range(25):
            function()
        call_count += 25
        elapsed = time.clock() - start
    return elapsed / call_count


def measure_durations(function, baseline):
    durations = []
    baseline_durations = []
    for _ in range(ROUND_COUNT):
        durations.append(measure_seconds(function))
        baseline_durations.append(measure_seconds(baseline))
    return min(durations), min(baseline_durations)


def measure_garbage(function):
    """Return the bytes that one call leaves on the heap, its result included."""
    gc.collect()
    gc.disable()
    start = gc.mem_alloc()
    function()
    byte_count = gc.mem_alloc() - start
    gc.enable()
    return byte_count


def main():
    results = []
    for operation, function, baseline in generate_pairs():
        if sys.argv[1] == "speed":
            figures = measure_durations(function, baseline)
        else:
            figures = (measure_garbage(function), measure_garbage(baseline))
        results.append((operation,) + figures)
    print(json.dumps(results))


if __name__ == "__main__":
    main()
