"""Robust, quantile, Poisson and multinomial fits, and HC3, against statsmodels."""

from functools import partial

import numpy as np
import statsmodels.api as sm
from sklearn import linear_model
from tables import print_comparison_header
from timing import compare_speed

import linreg

RNG = np.random.default_rng(6)
# The rows, the features and the required speedup over statsmodels.
SIZES = [(50, 3, 1), (5000, 10, None)]
NORMS = {"huber": sm.robust.norms.HuberT(), "bisquare": sm.robust.norms.TukeyBiweight()}
# The fields of a Summary, and their names in statsmodels.
SUMMARY_FIELDS = {
    "coef": "params",
    "stderr": "bse",
    "z": "tvalues",
    "p": "pvalues",
    "r2": "rsquared",
    "adj_r2": "rsquared_adj",
    "f": "fvalue",
    "f_p": "f_pvalue",
    "aic": "aic",
    "bic": "bic",
}


def get_coefficients(model):
    return model.summary().coef


def get_statsmodels_coefficients(result):
    return result.params.T


def compare_robust_summary(X, y, size, target):
    """Time a fit with HC3 errors. statsmodels computes each field on access."""

    def summarize_fit(field_names):
        summary = linreg.LinearRegression().fit(X, y).summary(X, y, cov_type="HC3")
        return np.hstack([getattr(summary, name) for name in field_names])

    def summarize_baseline(field_names):
        result = sm.OLS(np.array(y), sm.add_constant(np.array(X))).fit(cov_type="HC3")
        return np.hstack(
            [getattr(result, SUMMARY_FIELDS[name]) for name in field_names]
        )

    for label, names in [("summary", list(SUMMARY_FIELDS)), ("p-values", ["p"])]:
        compare_speed(
            f"fit and HC3 {label}, {size}",
            "statsmodels",
            partial(summarize_fit, names),
            partial(summarize_baseline, names),
            target=target if label == "summary" else None,
        )


def compare_models(row_count, feature_count, target):
    """Time each fit from lists of rows. The baseline includes their conversion."""
    features = RNG.normal(size=(row_count, feature_count))
    scores = features @ RNG.normal(size=feature_count) / feature_count**0.5
    X = features.tolist()
    y = (scores + RNG.standard_t(3, row_count)).tolist()
    counts = RNG.poisson(np.exp(1 + scores / 2)).tolist()
    classes = np.digitize(scores + RNG.logistic(size=row_count), [-0.7, 0.7]).tolist()
    size = f"{row_count:,} x {feature_count}"

    def compare_model(name, model, targets, fit_baseline, tolerance=1e-6):
        compare_speed(
            f"{name}, {size}",
            "statsmodels",
            lambda: model.fit(X, targets),
            lambda: fit_baseline(np.array(targets), sm.add_constant(np.array(X))),
            target=target,
            extract=get_coefficients,
            extract_baseline=get_statsmodels_coefficients,
            tolerance=tolerance,
        )

    for loss, norm in NORMS.items():
        compare_model(
            f"robust ({loss})",
            linreg.RobustRegression(loss),
            y,
            lambda y, design, norm=norm: sm.RLM(y, design, norm).fit(),
        )
    compare_model(
        "Poisson",
        linreg.PoissonRegressor(),
        counts,
        lambda y, design: sm.GLM(y, design, sm.families.Poisson()).fit(),
    )
    compare_model(
        "logistic with 3 classes",
        linreg.LogisticRegression(),
        classes,
        lambda y, design: sm.MNLogit(y, design).fit(disp=False),
    )
    compare_model(
        "median",
        linreg.QuantileRegressor(),
        y,
        lambda y, design: sm.QuantReg(y, design).fit(),
        tolerance=1e-2,  # statsmodels stops short of the optimum
    )
    compare_speed(
        f"median, {size}",
        "scikit-learn",
        lambda: linreg.QuantileRegressor().fit(X, y),
        lambda: linear_model.QuantileRegressor(alpha=0).fit(X, y),
        extract=lambda model: model.coef_,
    )
    compare_robust_summary(X, y, size, target)


def compare_with_libraries():
    print_comparison_header("Robust, quantile, Poisson and multinomial regression")
    for row_count, feature_count, target in SIZES:
        compare_models(row_count, feature_count, target)
