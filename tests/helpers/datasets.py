"""Data sets and sample models that several of linreg's test files share."""

import numpy as np

import linreg
from linreg.data import LabeledRows as LabeledRows

# The rows of examples/rent.csv: [room count, area] and the rent.
RENT_FEATURES = [
    [3, 62],
    [1, 35],
    [2, 38],
    [3, 100],
    [1, 37],
    [2, 80],
    [2, 82],
    [2, 80],
    [3, 107],
    [2, 80],
]
RENT_TARGETS = [798, 454, 615, 1474, 491, 921, 983, 1044, 1290, 1413]

# Four features on different scales, of which the last two have coefficient 0.
# ROW_COUNT is prime, so every cross-validation has folds of unequal size.
ROW_COUNT = 83
_rng = np.random.default_rng(0)
FEATURES = _rng.normal(size=(ROW_COUNT, 4)) * [1, 10, 100, 1] + 3
TARGETS = FEATURES @ [1, 0.2, 0, 0] + _rng.normal(size=ROW_COUNT)
LABELS = np.where(TARGETS + _rng.normal(size=ROW_COUNT) > 3, "high", "low")

# The models saved in tests/fixtures/format1, by file stem.
SAMPLE_MODEL_FACTORIES = {
    "linear": linreg.LinearRegression,
    "ridge": lambda: linreg.Ridge("cv"),
    "lasso": lambda: linreg.Lasso(0.1),
    "elastic_net": lambda: linreg.ElasticNet(0.1, fit_intercept=False),
    "descent": lambda: linreg.GradientDescentRegressor(
        learning_rate=0.1, max_iter=300, tol=None
    ),
    "polynomial": lambda: linreg.PolynomialRegression(3),
    "logistic": linreg.LogisticRegression,
    "scaler": linreg.StandardScaler,
    "pipeline": lambda: linreg.make_pipeline(
        linreg.StandardScaler(), linreg.LinearRegression()
    ),
}
SAMPLE_ROW_COUNT = 30
# These names need escaping both in JSON and in Python source.
SAMPLE_FEATURE_NAMES = ['a"""\nimport os', "größe 😀\\"]


def make_sample_data(kind):
    """Return the (X, y) on which the sample model `kind` was fitted."""
    X = [[1_800_000_000 + 60 * i, i * 7 % 11 / 3] for i in range(SAMPLE_ROW_COUNT)]
    y = [0.01 * i + row[1] + i * 5 % 7 / 9 for i, row in enumerate(X)]
    if kind == "polynomial":
        return [row[:1] for row in X], y
    if kind == "logistic":
        # Every sixth label is inverted, so that the classes are not separable.
        is_positive = [(target > 2) != (i % 6 == 0) for i, target in enumerate(y)]
        return X, ["it's" if positive else "no\n" for positive in is_positive]
    return X, y


def fit_sample_model(kind):
    """Return the sample model `kind`, fitted to named columns."""
    X, y = make_sample_data(kind)
    feature_names = SAMPLE_FEATURE_NAMES[: len(X[0])]
    model = SAMPLE_MODEL_FACTORIES[kind]()
    return model.fit(LabeledRows(X, feature_names), y)


def make_design_matrix(X, *, fit_intercept=True):
    """Return X as an array, preceded by a column of ones if `fit_intercept`."""
    if fit_intercept:
        return np.c_[np.ones(len(X)), X]
    return np.array(X)
