"""Incremental fits: iterators, partial_fit and merge."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg import LinearRegression, PolynomialRegression, Ridge
from tests.helpers.datasets import FEATURES, RENT_FEATURES, RENT_TARGETS, TARGETS
from tests.helpers.oracles import compute_standardized_error
from tests.helpers.strategies import regression_problems

batch_sizes = st.integers(1, 40)
estimators = st.sampled_from([LinearRegression, Ridge])


def split_problem(problem, batch_size):
    """Yield (X, y, weights) for each run of `batch_size` rows."""
    X, y, weights = problem
    for start in range(0, len(y), batch_size):
        rows = slice(start, start + batch_size)
        yield X[rows], y[rows], None if weights is None else weights[rows]


def assert_matches_single_fit(model, problem):
    X, y, weights = problem
    weight_iterator = None if weights is None else iter(weights)
    expected = type(model)().fit(iter(X), iter(y), weight_iterator)
    assert compute_standardized_error(model, expected.coef_, X, y) < 2e-12


def measure_peak_memory(row_count):
    """Return the peak bytes of a fit to an iterator, followed by single-row updates."""
    rows = ([i, i * i % 97] for i in range(row_count))
    tracemalloc.start()
    try:
        model = LinearRegression().fit(rows, iter(range(row_count)))
        for i in range(row_count // 10):
            model.partial_fit([[i, 0.5]], [i])
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@given(problem=regression_problems(), batch_size=batch_sizes, estimator=estimators)
def test_partial_fit_matches_fit(problem, batch_size, estimator):
    model = estimator()

    for batch in split_problem(problem, batch_size):
        model.partial_fit(*batch)

    assert_matches_single_fit(model, problem)


@given(problem=regression_problems(), batch_size=batch_sizes, estimator=estimators)
def test_merge_of_pickled_shards_matches_fit(problem, batch_size, estimator):
    model = estimator()

    for batch in split_problem(problem, batch_size):
        shard = estimator().partial_fit(*batch)
        model.merge(pickle.loads(pickle.dumps(shard)))

    assert_matches_single_fit(model, problem)


def test_peak_memory_is_independent_of_row_count():
    assert measure_peak_memory(60_000) < 1.2 * measure_peak_memory(15_000)


def test_merge_rejects_different_estimator():
    model = LinearRegression().fit(RENT_FEATURES, RENT_TARGETS)

    with pytest.raises(ValueError, match="cannot merge"):
        model.merge(Ridge())


def test_merge_rejects_different_feature_count():
    model = LinearRegression().fit(RENT_FEATURES, RENT_TARGETS)
    other = LinearRegression().fit([1, 2], [1, 2])

    with pytest.raises(ValueError, match="cannot merge"):
        model.merge(other)


def test_merge_rejects_different_degree():
    other = PolynomialRegression(1).fit([1, 2], [1, 2])

    with pytest.raises(ValueError, match="cannot merge"):
        PolynomialRegression(2).merge(other)


def test_deferred_solve_is_thread_safe():
    levels = [0.5, 0.9]
    expected = [
        LinearRegression().fit(FEATURES, TARGETS).predict_interval(FEATURES, level)
        for level in levels
    ]
    model = LinearRegression().partial_fit(FEATURES, TARGETS)

    with ThreadPoolExecutor(8) as pool:
        futures = [
            pool.submit(model.predict_interval, FEATURES, level)
            for level in levels * 20
        ]

    assert [future.result() for future in futures] == expected * 20
