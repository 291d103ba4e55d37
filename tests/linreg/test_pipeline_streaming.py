"""`partial_fit` on pipelines, and from several threads."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import linear_model, preprocessing

import linreg
from linreg import LinearRegression, Ridge, StandardScaler, make_pipeline
from tests.helpers.strategies import random_generators, regression_problems

MODEL_FACTORIES = [
    LinearRegression,
    Ridge,
    lambda: Ridge(fit_intercept=False),
    lambda: Ridge("cv"),
    lambda: linreg.Lasso(0.01),
    lambda: linreg.GradientDescentRegressor(alpha=1),
    lambda: make_pipeline(StandardScaler(), Ridge()),
]


class IdentityTransformer:
    def get_params(self, deep=True):
        return {}

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return X


def stream_rows(model, X, y, weights, batch_size):
    for start in range(0, len(y), batch_size):
        rows = slice(start, start + batch_size)
        model.partial_fit(X[rows], y[rows], weights and weights[rows])
    return model


@given(
    problem=regression_problems(ill_conditioned=False),
    batch_size=st.sampled_from([1, 2, 7, 100]),
    make_model=st.sampled_from(MODEL_FACTORIES),
    unit=st.sampled_from([1, 1e-9, 1e9]),
)
def test_stream_with_scaler_equals_fit(problem, batch_size, make_model, unit):
    X, y, weights = problem
    X = (np.array(X) * unit).tolist()
    expected = make_pipeline(StandardScaler(), make_model()).fit(X, y, weights)

    streamed = make_pipeline(StandardScaler(), make_model())
    stream_rows(streamed, X, y, weights, batch_size)

    assert streamed.predict(X) == pytest.approx(expected.predict(X), abs=1e-8)


@given(random_generators, st.booleans())
def test_polynomial_stream_equals_fit(rng, fit_intercept):
    x = (1_800_000_000 + 60 * rng.permutation(40)).tolist()
    y = rng.normal(size=40).tolist()
    expected, streamed = [
        make_pipeline(StandardScaler(), linreg.PolynomialRegression(4, fit_intercept))
        for _ in range(2)
    ]

    stream_rows(streamed, x, y, None, 1)

    assert streamed[-1].coef_ == pytest.approx(expected.fit(x, y)[-1].coef_, abs=1e-10)


def test_stream_state_has_bounded_size():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 2)).tolist()
    y = rng.normal(size=1000).tolist()
    model = stream_rows(
        make_pipeline(StandardScaler(), Ridge()), X[:50], y[:50], None, 1
    )
    initial_size = len(pickle.dumps(model))

    stream_rows(model, X, y, None, 1)

    assert len(pickle.dumps(model)) < 1.2 * initial_size


@pytest.mark.parametrize(
    "make_transformer", [IdentityTransformer, preprocessing.StandardScaler]
)
@pytest.mark.parametrize("first_method", ["fit", "partial_fit"])
def test_third_party_step_keeps_all_rows(make_transformer, first_method):
    model = make_pipeline(make_transformer(), LinearRegression())
    getattr(model, first_method)([[1], [2], [3], [4]], [1, 2, 3, 4])

    model.partial_fit([[5], [6], [7]], [7, 6, 5])

    assert model.summary().rows == 7
    assert model.predict([[4], [11]]) == pytest.approx([4, 10])


def test_third_party_model_keeps_scaling():
    model = make_pipeline(StandardScaler(), linear_model.SGDRegressor(random_state=0))

    model.partial_fit([[1], [3]], [1, 3]).partial_fit([[8], [9]], [8, 9])

    assert model[0].mean_ == [2]
    assert model[-1].t_ == 5


def test_failed_update_changes_no_step():
    model = make_pipeline(StandardScaler(), Ridge()).fit([1, 2, 3], [3, 5, 7])
    before = pickle.dumps(model)

    with pytest.raises(ValueError, match="y at row 1"):
        model.partial_fit([10, 20], [1, None])

    assert pickle.dumps(model) == before


@pytest.fixture
def frequent_thread_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.usefixtures("frequent_thread_switches")
@pytest.mark.parametrize("make_rows", [list, iter])
@pytest.mark.parametrize(
    "make_model", [Ridge, lambda: make_pipeline(StandardScaler(), Ridge())]
)
def test_concurrent_partial_fit_keeps_all_rows(make_model, make_rows):
    model = make_model()

    def add_row(index):
        model.partial_fit(make_rows([[index % 17]]), [index % 5])
        if index % 50 == 0:
            model.predict([[0]])

    with ThreadPoolExecutor(4) as executor:
        list(executor.map(add_row, range(2000)))

    assert model.summary().rows == 2000


@pytest.mark.usefixtures("frequent_thread_switches")
def test_concurrent_scaler_updates_keep_all_rows():
    scaler = StandardScaler()

    with ThreadPoolExecutor(4) as executor:
        list(executor.map(lambda i: scaler.partial_fit([[i]]), range(2001)))

    assert scaler.mean_ == [1000]


def test_frozen_scaler_rejects_one_row():
    steps = [StandardScaler(), linreg.OneHotEncoder(), LinearRegression()]

    with pytest.raises(ValueError, match="one row has no scale"):
        make_pipeline(*steps).partial_fit([[1.0]], [2.0])


def test_nested_scaler_is_updated():
    rows = [[0.001 * i * i] for i in range(8)]
    expected = make_pipeline(StandardScaler(), linreg.Ridge()).fit(rows, range(8))
    pipeline = make_pipeline(make_pipeline(StandardScaler()), linreg.Ridge())

    for target, row in enumerate(rows):
        pipeline.partial_fit([row], [target])

    assert pipeline.predict(rows) == pytest.approx(expected.predict(rows), rel=1e-12)


def test_scaler_subclass_is_updated():
    class CustomScaler(StandardScaler):
        pass

    pipeline = make_pipeline(CustomScaler(), linreg.Ridge())

    pipeline.partial_fit([[0], [2]], [0, 1]).partial_fit([[4], [6]], [2, 3])

    assert pipeline[0].mean_ == [3]


@pytest.mark.parametrize("interaction_only", [False, True])
def test_scaler_before_polynomial_features_is_updated(interaction_only):
    def create_pipeline():
        expansion = linreg.PolynomialFeatures(3, interaction_only)
        return make_pipeline(StandardScaler(), expansion, linreg.Ridge())

    rng = np.random.default_rng(0)
    rows = (rng.normal(size=(30, 3)) * [1e-3, 1, 50] + [0, 9, 1000]).tolist()
    targets = rng.normal(size=30).tolist()
    pipeline = create_pipeline()

    for row, target in zip(rows, targets):
        pipeline.partial_fit([row], [target])

    expected = create_pipeline().fit(rows, targets)[-1].coef_
    assert pipeline[-1].coef_ == pytest.approx(expected, abs=1e-10)
