"""Conformance checks of RecursiveLeastSquares."""

from linreg import LinearRegression, RecursiveLeastSquares, dumps, loads

from .assertions import FIT_TOLERANCE, assert_close, assert_equal, assert_raises

EPOCH = 1_800_000_000
MID_SCALE = 1 << 23  # of a 24-bit converter


def generate_noise(index, seed):
    """Return a reproducible int from -500 to 508."""
    index %= 1009
    return (index * index + seed * index) % 1009 * seed % 1009 - 500


def make_sensor_row(index):
    return [EPOCH + index, MID_SCALE + generate_noise(index, 31)]


def compute_sensor_target(index, gain):
    return 20 + index / 512 + gain * generate_noise(index, 31)


def check_recursive_fit_equals_weighted_batch_fit():
    X = [make_sensor_row(i) for i in range(80)]
    y = [compute_sensor_target(i, 0.01) + i / 4 + i % 3 for i in range(80)]
    for forgetting in (1, 0.9375):
        weights = [forgetting ** (79 - i) for i in range(80)]
        expected = LinearRegression().fit(X, y, weights)
        model = RecursiveLeastSquares(forgetting)
        for row, target in zip(X, y):
            model.update(row, target)
        for j in range(2):
            assert_close(model.coef_[j], expected.coef_[j], FIT_TOLERANCE)
        assert_close(model.intercept_, expected.intercept_, FIT_TOLERANCE)
        assert_close(model.predict(X), expected.predict(X), FIT_TOLERANCE)


def check_recursive_fit_after_clock_jump():
    model = RecursiveLeastSquares(0.75)
    for start in (0, EPOCH):
        for i in range(400):
            model.update(start + i, i % 1000 / 4)
    assert_close(model.coef_, [0.25], FIT_TOLERANCE)
    assert_close(model.predict_one(EPOCH + 400), 100, FIT_TOLERANCE)


def check_recursive_fit_recovers_after_constant_input():
    for constant_row in ([0, 0], [MID_SCALE + 7, 3], [0.3, 21.7]):
        model = RecursiveLeastSquares(0.875)
        for gain in (2, -3):
            for i in range(250):
                offsets = [generate_noise(i, 31), generate_noise(i, 57)]
                row = [x + offset for x, offset in zip(constant_row, offsets)]
                model.update(row, gain * offsets[0] + offsets[1])
            assert_close(model.coef_, [gain, 1], FIT_TOLERANCE)
            for i in range(800):  # 0.875**800 underflows 32-bit floats
                model.update(constant_row, generate_noise(i, 83) / 500)
            # The noise is 1/500 of the earlier variation of the features.
            assert_close(model.coef_, [gain, 1], 1 / 500)


def check_recursive_fit_ignores_redundant_feature():
    model = RecursiveLeastSquares(0.99)
    for i in range(300):
        celsius = 20 + generate_noise(i, 31) / 70
        model.update([celsius, 1.8 * celsius + 32], celsius + i % 2)
    assert_equal(model.coef_[1], 0)


def check_recursive_update_rejects_invalid_reading():
    model = RecursiveLeastSquares().fit([1, 2, 4], [3, 5, 8])
    text = dumps(model)
    assert_raises(ValueError, "nan", model.update, [float("nan")], 1)
    assert_raises(ValueError, "inf", model.update, [1], float("inf"))
    assert_raises(ValueError, "overflow", model.update, [10**200], 1)
    assert_equal(dumps(model), text)


def check_recursive_fit_resumes_after_loading():
    model = RecursiveLeastSquares(0.9375)
    for i in range(20):
        model.update(make_sensor_row(i), compute_sensor_target(i, 0.5))
    restored = loads(dumps(model))
    for estimator in (model, restored):
        estimator.update(make_sensor_row(20), 7.5)
    assert_equal(restored.coef_, model.coef_)
