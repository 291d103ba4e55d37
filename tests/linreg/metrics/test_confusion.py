"""The confusion matrix."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from linreg.metrics.confusion import MAX_CLASSES, confusion_matrix

CLASS_SETS = [[0, 1], [False, True], [-2, 5, 9, 11], ["a", "B", "c"], [1.0, 2.0, 4.0]]


@pytest.mark.filterwarnings("ignore:A single label")
@given(st.data(), st.sampled_from(CLASS_SETS), st.booleans(), st.booleans())
def test_matches_sklearn(data, classes, has_weights, has_labels):
    label_strategy = st.sampled_from(classes)
    y_true = data.draw(st.lists(label_strategy, min_size=1, max_size=30))
    y_pred = [data.draw(label_strategy) for _ in y_true]
    options = {}
    if has_weights:
        options["sample_weight"] = [data.draw(st.floats(0.01, 100)) for _ in y_true]
    if has_labels:
        subset = {y_true[0], *data.draw(st.sets(label_strategy))}
        options["labels"] = data.draw(st.permutations(sorted(subset)))
    expected = metrics.confusion_matrix(y_true, y_pred, **options)

    actual = confusion_matrix(y_true, y_pred, **options)

    np.testing.assert_allclose(actual, expected, rtol=1e-12)


def test_counts_are_ints_for_arrays_and_series():
    y_true = pd.Series(["b", "a", "b"], index=[2, 1, 0], dtype="category")

    counts = confusion_matrix(y_true, np.array(["b", "a", "a"]))

    assert repr(counts) == "[[1, 0], [1, 1]]"


def test_fractional_labels_are_classes():
    assert confusion_matrix([0.5, 1.5], [1.5, 1.5]) == [[0, 1], [0, 1]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "y_true has no values"),
        (([0, 1], [0]), "y_true has 2 values, but y_pred has 1"),
        (([0, 1], [0, np.nan]), "y_pred at row 1 is nan"),
        (([0, 1], [0.0, 0.8]), "y_pred at row 1 is 0.8, but y_true has labels like 0"),
        (([0, 1], ["0", "1"]), "y_pred at row 0 is '0', but y_true has labels like 0"),
        (([0, 1], [0, 1], [1]), "sample_weight has 1"),
        (([0, 1], [0, 1], [1, -1]), "sample_weight at row 1 is -1"),
        (([0, 1], [0, 1], [0, 0]), "every sample_weight is 0"),
        (([0, 0], [0, 0], [1e308, 1e308]), "overflows"),
        (([0, 1], [0, 1], None, []), "labels is empty"),
        (([0, 1], [0, 1], None, [0, 1, 0]), "labels repeats 0 at index 2"),
        (([0, 1], [0, 1], None, [2, 3]), "labels has no class of y_true"),
        ((range(MAX_CLASSES + 1), range(MAX_CLASSES + 1)), "at most 4000 classes"),
    ],
)
def test_invalid_input_raises(arguments, message):
    with pytest.raises(ValueError, match=message):
        confusion_matrix(*arguments)
