"""The scorers of cross_val_score that need probabilities."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import model_selection
from sklearn.naive_bayes import GaussianNB

import linreg
from linreg import LogisticRegression, cross_val_score
from tests.helpers.datasets import FEATURES, LABELS, TARGETS


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(alpha=1),
        linreg.make_pipeline(linreg.StandardScaler(), LogisticRegression(alpha=1)),
        GaussianNB(),
    ],
    ids=["model", "pipeline", "without_decision_function"],
)
def test_roc_auc_scorer_matches_sklearn(model):
    options = {"cv": 3, "scoring": "roc_auc"}

    scores = cross_val_score(model, FEATURES, LABELS, **options)

    expected = model_selection.cross_val_score(model, FEATURES, LABELS, **options)
    assert_allclose(scores, expected, rtol=1e-12)


def test_roc_auc_scorer_rejects_three_classes():
    y = np.arange(len(FEATURES)) % 3

    with pytest.raises(ValueError, match="needs two classes"):
        cross_val_score(LogisticRegression(), FEATURES, y, scoring="roc_auc")


@pytest.mark.parametrize("scoring", ["roc_auc", "neg_log_loss"])
def test_probability_scorer_rejects_regressor(scoring):
    with pytest.raises(linreg.ParameterError, match="needs a classifier"):
        cross_val_score(linreg.LinearRegression(), FEATURES, TARGETS, scoring=scoring)


def test_log_loss_scorer_names_unseen_class():
    y = ["tram"] + ["bus", "car"] * 41

    with pytest.raises(ValueError, match="class 'tram', which is in the test rows"):
        cross_val_score(LogisticRegression(1), FEATURES, y, scoring="neg_log_loss")
