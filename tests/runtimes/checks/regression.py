"""Conformance checks of linreg's estimators, inference and model selection."""

import linreg
from linreg.data import Batch, CategoryColumn, Schema
from linreg.inference.anova import anova
from purematrix import Matrix, hstack, kernels

from .assertions import (
    FIT_TOLERANCE,
    ITERATION_TOLERANCE,
    assert_close,
    assert_contains,
    assert_equal,
    assert_raises,
)
from .datasets import (
    APARTMENT_FEATURES,
    APARTMENT_PRICES,
    AREAS,
    LABELS,
    RENT_FEATURES,
    RENTS,
    generate_conditioning_cases,
    make_pseudorandom,
)

RENT_COEFFICIENTS = [18.20762803585, 12.44667157308]
RENT_R2 = 0.8336395376911
RENT_MSE = 20084.833366523806
# Gradient descent stops at its default `tol`, before it reaches full precision.
DESCENT_TOLERANCE = max(FIT_TOLERANCE, 1e-9)


def assert_fit_close(actual, expected):
    assert_close(actual, expected, FIT_TOLERANCE)


def check_least_squares():
    model = linreg.LinearRegression().fit(RENT_FEATURES, RENTS)
    assert_fit_close(
        [model.coef_, model.intercept_, model.n_features_in_],
        [RENT_COEFFICIENTS, 37.55230385154, 2],
    )
    assert_fit_close(model.score(RENT_FEATURES, RENTS), RENT_R2)

    model.set_params(fit_intercept=False).fit(RENT_FEATURES, RENTS, range(1, 11))
    assert_fit_close(model.coef_, [15.03094568375, 13.10277812549])
    assert_equal(model.get_params(), {"fit_intercept": False, "positive": False})

    quadratic = linreg.PolynomialRegression(2).fit(AREAS, RENTS)
    assert_fit_close(quadratic.coef_[1], -0.02566902206038)

    temperatures = [[area / 10, area / 10 + 273.15] for area in AREAS]
    model = linreg.LinearRegression().fit(temperatures, RENTS)
    assert_equal(model.dropped_, [1])

    model = linreg.LinearRegression().fit([True, False, True], [3, 1, 3])
    assert_fit_close(model.coef_, 2)


def check_streaming():
    first = linreg.LinearRegression()
    first.partial_fit(iter(RENT_FEATURES[:4]), iter(RENTS[:4]))
    second = linreg.LinearRegression().partial_fit(RENT_FEATURES[4:], RENTS[4:])
    assert_fit_close(first.merge(second).coef_, RENT_COEFFICIENTS)

    X = [[i % 13 / 4, i * i % 17 / 8] for i in range(600)]
    y = [1 + 2 * a - 3 * b for a, b in X]
    assert_fit_close(linreg.LinearRegression().fit(X, y).coef_, [2, -3])


def check_batches():
    schema = Schema.from_columns([CategoryColumn("size", ["S", "M", "L"])], "price")
    batch = Batch.from_columns(schema.encode([["S", "M", "L", "L"]]) + [[1, 3, 6, 8]])
    model = linreg.LinearRegression().fit_batches([batch], schema)
    assert_equal(model.coef_, [2, 6])
    assert_equal(model.schema_.feature_names, ["size=M", "size=L"])
    assert_equal(isinstance(model.summary(), linreg.Summary), True)
    assert_close(model.summary().term_tests[0].statistic, 6.75, 10 * FIT_TOLERANCE)
    assert_fit_close(model.summarize_batches([batch], "HC0").stderr[2], 0.5**0.5)


def check_invalid_input():
    assert_raises(linreg.ParameterError, "alpha", linreg.Ridge(-1).fit, [1], [1])
    model = linreg.LinearRegression(fit_intercept=False).fit(RENT_FEATURES, RENTS)
    assert_raises(ValueError, "row 1, column 0", model.fit, [[1], [None]], [1, 2])
    assert_raises(ValueError, "row 0, column 1", model.predict, [[1, "2"]])
    assert_raises(ValueError, "classification", model.fit, [1, 2], ["a", "b"])
    assert_raises(linreg.NotFittedError, "fit", linreg.Ridge().predict, RENT_FEATURES)
    assert_raises(AttributeError, "fit", lambda: linreg.Ridge().coef_)


def check_accuracy_guarantee():
    row_count = 20
    for seed, n, perturbation in generate_conditioning_cases():
        rank_one = make_pseudorandom(row_count, 1, seed) @ Matrix([[1] * n])
        X = rank_one + perturbation * make_pseudorandom(row_count, n, seed + 9)
        y = make_pseudorandom(row_count, 1, seed + 99)
        design = hstack(X, Matrix.column([1] * row_count)).exact()
        solution = (design.T @ design).solve(design.T @ y.exact())
        expected = list(map(kernels.to_float, solution.flatten()))

        model = linreg.LinearRegression().fit(X, y.flatten())
        assert_fit_close(model.coef_, expected[:-1])


def check_apartment_example():
    model = linreg.Ridge(0.01).fit(APARTMENT_FEATURES, APARTMENT_PRICES)
    assert_close(model.predict([[60, 5, 4, 12]]), 80_003, 0.5 / 80_003)


def check_timestamps():
    for start in (1_800_000_000, 1_800_000_000_000):
        timestamps = [start + 60 * i for i in range(6)]
        for model in (linreg.LinearRegression(), linreg.GradientDescentRegressor()):
            model.fit(timestamps, [20.1, 20.4, 20.5, 20.9, 21.0, 21.4])
            assert_close(model.coef_, 0.004142857142857, DESCENT_TOLERANCE)
            assert_fit_close(model.predict([start + 360]), 21.586666666667)
        cubic = linreg.PolynomialRegression(3)
        cubic.fit(timestamps, [i**3 for i in range(6)])
        assert_fit_close(cubic.predict([start + 360]), 216)


def check_gradient_descent():
    model = linreg.GradientDescentRegressor(0.05, 5000, None).fit(RENT_FEATURES, RENTS)
    assert_close(
        [model.scaled_coef_, model.scaled_intercept_],
        [12.74533963, 307.78532541, 948.3],
        max(FIT_TOLERANCE, 1e-10),
    )
    assert_close(
        [model.loss_history_[4999], model.n_iter_], [RENT_MSE, 5000], 10 * FIT_TOLERANCE
    )

    model = linreg.GradientDescentRegressor().fit(RENT_FEATURES, RENTS)
    assert_close(model.coef_, RENT_COEFFICIENTS, DESCENT_TOLERANCE)

    model = linreg.GradientDescentRegressor(0.01, tol=0).fit(RENT_FEATURES, RENTS)
    assert_close(model.coef_, RENT_COEFFICIENTS, ITERATION_TOLERANCE)

    model = linreg.GradientDescentRegressor(5.0, 50)
    assert_raises(linreg.ConvergenceError, "diverged", model.fit, RENT_FEATURES, RENTS)


def check_penalties():
    ridge = linreg.Ridge(5).fit(RENT_FEATURES, RENTS)
    assert_fit_close(ridge.coef_, [5.860395113683, 12.69253024724])

    lasso = linreg.Lasso(30).fit(RENT_FEATURES, RENTS)
    assert_equal(lasso.coef_[0], 0)
    assert_fit_close(lasso.coef_[1], 12.77546648351)

    elastic_net = linreg.ElasticNet(2, 0.5).fit(RENT_FEATURES, RENTS)
    assert_fit_close(elastic_net.coef_, [2.78154646116, 12.74432590803])

    for estimator_class in (linreg.Ridge, linreg.Lasso, linreg.ElasticNet):
        tuned = estimator_class("cv").fit(RENT_FEATURES, RENTS)
        refitted = estimator_class(tuned.alpha_).fit(RENT_FEATURES, RENTS)
        assert_fit_close(tuned.coef_, refitted.coef_)


def check_inference():
    model = linreg.LinearRegression().fit(RENT_FEATURES, RENTS)
    summary = model.summary()
    assert_fit_close(summary.stderr, [176.6285331657, 112.5142582528, 3.185010892063])
    assert_equal((len(summary.p), len(summary.vif)), (3, 2))
    for actual, expected in (
        (summary.p[0], 0.8376928576211),
        (summary.p[1], 0.8760155175399),
        (summary.p[2], 0.005839266264586),
        (summary.vif[0], 2.161926923243),
        (summary.vif[1], 2.161926923243),
        (summary.t[2], 12.44667157308 / 3.185010892063),
        (summary.r2, RENT_R2),
        (summary.adj_r2, 0.7861079770315),
        (summary.f, 17.53865276295),
        (summary.f_p, 0.001877912769281),
        (summary.aic, 133.4559731675),
        (summary.bic, 134.3637284465),
        (summary.residual_sd, 169.388958008),
    ):
        assert_close(actual, expected, 10 * FIT_TOLERANCE)
    assert_contains(str(summary), "std. error")

    interval = model.predict_interval([[2, 80]])
    assert_fit_close(interval, [638.8274471451, 1500.575124395])
    first_row = [values[0] for values in model.influence(RENT_FEATURES, RENTS)]
    assert_fit_close(first_row, [0.6140742023464, -0.6259547190127, 0.2078172642437])


def check_robust_errors():
    model = linreg.LinearRegression().fit(RENT_FEATURES, RENTS)
    summary = model.summary(RENT_FEATURES, RENTS, cov_type="HC3")
    assert_close(
        summary.stderr,
        [116.5151561982, 110.2816755254, 3.244609548588],
        10 * FIT_TOLERANCE,
    )
    assert_close(summary.f, 24.89839750981, 10 * FIT_TOLERANCE)
    assert_close(
        summary.conf_int()[2], [6.087353713957, 18.80598943221], 10 * FIT_TOLERANCE
    )
    assert_raises(
        ValueError, "y differs", model.summary, RENT_FEATURES, AREAS, None, "HC3"
    )

    timestamps = [1_800_000_000 + area for area in AREAS]
    errors = [
        model.fit(x, RENTS).summary(x, RENTS, cov_type="HC2").stderr[1]
        for x in (timestamps, AREAS)
    ]
    assert_close(errors[0], errors[1], 10 * FIT_TOLERANCE)


def check_anova():
    reduced = linreg.LinearRegression().fit(AREAS, RENTS)
    full = linreg.LinearRegression().fit(RENT_FEATURES, RENTS)
    result = anova(reduced, full)
    assert_close(result.p, 0.8760155175399, ITERATION_TOLERANCE)
    assert_contains(str(result), "sum of squares")
    assert_raises(ValueError, "swap", anova, full, reduced)


def check_positive_coefficients():
    X = [[1_800_000_000 - room_count, area] for room_count, area in RENT_FEATURES]
    expected = linreg.LinearRegression().fit(AREAS, RENTS).coef_
    model = linreg.LinearRegression(positive=True).fit(X, RENTS)
    assert_equal(model.coef_, [0] + expected)
    assert_contains(model.summary().unavailable_reason, "positive=True")


def check_multiple_targets():
    Y = [[rent, 1 - 2 * rent] for rent in RENTS]
    model = linreg.LinearRegression().fit(RENT_FEATURES[:4], Y[:4])
    model.partial_fit(RENT_FEATURES[4:], Y[4:])
    assert_fit_close(
        model.coef_, [RENT_COEFFICIENTS, [-2 * b for b in RENT_COEFFICIENTS]]
    )
    assert_fit_close(model.predict([[2, 80]]), [1069.701285769946, -2138.402571539892])
    assert_fit_close(model.score(RENT_FEATURES, Y), RENT_R2)
    assert_fit_close(model.get_target_model(1).summary().r2, RENT_R2)
    assert_raises(ValueError, "one target", linreg.Lasso().fit, RENT_FEATURES, Y)


def check_logistic_regression():
    x = list(range(1, 9))
    model = linreg.LogisticRegression().fit(x, LABELS)
    assert_fit_close(
        [model.intercept_, model.coef_], [-2.673379620894, 0.5940843601986]
    )
    expected_p_values = [0.2074547218077, 0.1693092573685]
    assert_close(model.summary().p, expected_p_values, ITERATION_TOLERANCE)
    assert_equal(model.classes_, ["no", "yes"])
    assert_equal(model.predict([0, 9]), ["no", "yes"])
    assert_equal(model.predict_proba([-5000, 5000]), [[1, 0], [0, 1]])
    assert_fit_close(model.decision_function([0]), model.intercept_)
    assert_fit_close(linreg.log_loss(LABELS, model.predict_proba(x)), 0.5280988171796)
    assert_equal(linreg.accuracy_score(LABELS, model.predict(x)), 0.75)


def check_separable_classes():
    x = list(range(1, 9))
    labels = sorted(LABELS)
    fit = linreg.LogisticRegression().fit
    assert_raises(linreg.ConvergenceError, "alpha", fit, x, labels)
    tied_x = [1, 2, 3, 3, 4, 5]
    assert_raises(linreg.ConvergenceError, "alpha", fit, tied_x, [0, 0, 0, 1, 1, 1])
    assert_equal(linreg.LogisticRegression(1).fit(x, labels).score(x, labels), 1)


def check_scaler():
    scaler = linreg.StandardScaler().fit(RENT_FEATURES)
    restored = scaler.inverse_transform(scaler.transform(RENT_FEATURES))
    assert_fit_close(
        [scaler.mean_, scaler.scale_, restored],
        [2.1, 70.1, 0.7, 24.7283238413, RENT_FEATURES],
    )


def check_model_selection():
    train, test = linreg.train_test_split(range(10), random_state=42)
    assert_equal(train, [8, 3, 4, 2, 6, 0, 1])
    assert_equal(test, [5, 9, 7])

    pipeline = linreg.make_pipeline(linreg.StandardScaler(), linreg.LinearRegression())
    for model in (linreg.LinearRegression(), pipeline):
        scores = linreg.cross_val_score(model, RENT_FEATURES, RENTS, 2)
        assert_close(scores, [-44.8973970901, -0.3546957344138], 10 * FIT_TOLERANCE)


def check_pipeline_and_metrics():
    pipeline = linreg.make_pipeline(linreg.StandardScaler(), linreg.LinearRegression())
    assert_equal(isinstance(pipeline, linreg.Pipeline), True)
    predictions = pipeline.fit(RENT_FEATURES, RENTS).predict(RENT_FEATURES)
    assert_fit_close(linreg.mean_squared_error(RENTS, predictions), RENT_MSE)
    assert_fit_close(linreg.mean_absolute_error(RENTS, predictions), 109.7030578524)
    assert_fit_close(linreg.r2_score(RENTS, predictions), RENT_R2)
