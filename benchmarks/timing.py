"""Timing of two implementations, in alternation so that noise affects both equally."""

import time

import numpy as np
from tables import print_comparison

MIN_ROUNDS = 3
MAX_ROUNDS = 21
SAMPLE_SECONDS = 0.01  # A faster function is repeated until a sample takes this long.
BUDGET_SECONDS = 6  # The total time for the slower function; it limits the rounds.


def measure_seconds(function, call_count):
    """Return the mean duration of `call_count` calls of `function`."""
    start = time.perf_counter()
    for _ in range(call_count):
        function()
    return (time.perf_counter() - start) / call_count


def measure_pair(first, second):
    """Return the durations of both functions, in the round with the median ratio."""
    functions = (first, second)
    estimates = [measure_seconds(function, 1) for function in functions]
    call_counts = [max(1, round(SAMPLE_SECONDS / seconds)) for seconds in estimates]
    affordable_rounds = round(BUDGET_SECONDS / max(estimates))
    round_count = max(MIN_ROUNDS, min(MAX_ROUNDS, affordable_rounds))

    rounds = [
        list(map(measure_seconds, functions, call_counts)) for _ in range(round_count)
    ]
    rounds.sort(key=lambda durations: durations[0] / durations[1])
    return rounds[round_count // 2]


def compute_values(function, extract):
    result = function()
    if extract is not None:
        result = extract(result)
    return np.array(result, dtype=complex).ravel()


def compare_speed(
    operation,
    baseline_name,
    function,
    baseline,
    *,
    target=None,
    extract=None,
    extract_baseline=None,
    tolerance=1e-8,
):
    """Check that `function` and `baseline` agree, then time them and print a row.

    `target` is the required speedup. `extract` converts a result to numbers, and is not
    timed; `extract_baseline` replaces it for the baseline. `tolerance` is relative to
    the largest magnitude in the baseline's result.
    """
    actual = compute_values(function, extract)
    expected = compute_values(baseline, extract_baseline or extract)
    max_error = tolerance * abs(expected).max()
    np.testing.assert_allclose(
        actual, expected, rtol=0, atol=max_error, err_msg=operation
    )

    seconds, baseline_seconds = measure_pair(function, baseline)
    print_comparison(operation, baseline_name, seconds, baseline_seconds, target)
