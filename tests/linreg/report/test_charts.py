"""The data and the labels of the report's charts."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.stats import norm
from sklearn.metrics import confusion_matrix, roc_auc_score
from statsmodels.genmod.families import Poisson

import linreg
from linreg.report import render_report
from linreg.report.coefficient_chart import create_coefficient_chart
from linreg.report.diagnostic_charts import create_diagnostic_charts
from linreg.report.feature_charts import create_feature_charts
from linreg.report.sample import TrainingSample
from linreg.tabular import Dataset, read_table
from tests.helpers.environment import ROOT

FLATS_PATH = ROOT / "examples" / "flats.csv"
FLATS = pd.read_csv(FLATS_PATH)


class FittedReport:
    """A `model` fitted by `formula` to the file at `path`, and its `page`."""

    def __init__(self, formula, model=None, path=FLATS_PATH):
        self.model = model or linreg.LinearRegression()
        with read_table(path) as table:
            dataset = Dataset(table, formula.split()[0], formula=formula)
            batches = list(dataset.read_batches())
        self.schema = dataset.schema
        self.model.fit_batches([item.batch for item in batches], self.schema)
        self.summary = self.model.summary()
        self.sample = TrainingSample(self.model, self.summary, batches, 600)
        self.page = render_report(self.model, self.summary, batches, "title")

    def get_diagnostic_points(self, title):
        charts = create_diagnostic_charts(self.model, self.sample)
        (chart,) = [chart for chart in charts if chart.title == title]
        return np.array(chart.points[: len(FLATS)]).T


def test_partial_residuals_are_component_plus_residual():
    fit = smf.ols("rent ~ rooms + area", FLATS).fit()
    expected = fit.params["rooms"] * FLATS["rooms"] + fit.resid
    expected += fit.params["Intercept"]
    expected += fit.params["area"] * FLATS["area"].quantile(interpolation="lower")
    report = FittedReport("rent ~ rooms + area")

    chart, _ = create_feature_charts(report.schema, report.sample, 2)

    np.testing.assert_allclose(chart.points, np.c_[FLATS["rooms"], expected])


def test_line_follows_all_terms_of_column():
    report = FittedReport("rent ~ district * log(area)")
    district = FLATS["district"].mode()[0]

    _, chart = create_feature_charts(report.schema, report.sample, 2)

    records = [{"district": district, "area": area} for area, _ in chart.line]
    assert [y for _, y in chart.line] == pytest.approx(report.model.predict(records))


def test_undefined_reference_term_omits_points():
    report = FittedReport("rent ~ log(area - 15 * rooms + 1)")

    charts = list(create_feature_charts(report.schema, report.sample, 2))

    assert 0 < min(len(chart.points) for chart in charts) < len(FLATS)
    assert "nan" not in report.page


def test_quantile_and_leverage_charts_match_statsmodels():
    influence = smf.ols("rent ~ district + area", FLATS).fit().get_influence()
    studentized = influence.resid_studentized_internal
    quantiles = norm.ppf((np.arange(150) + 0.5) / 150)

    report = FittedReport("rent ~ district + area")

    np.testing.assert_allclose(
        report.get_diagnostic_points("Normal Q-Q plot"),
        [quantiles, sorted(studentized)],
    )
    np.testing.assert_allclose(
        report.get_diagnostic_points("Residuals against leverage"),
        [influence.hat_matrix_diag, studentized],
    )


def test_poisson_chart_has_deviance_residuals():
    expected = smf.glm("rooms ~ area", FLATS, family=Poisson()).fit()

    report = FittedReport("rooms ~ area", linreg.PoissonRegressor())

    np.testing.assert_allclose(
        report.get_diagnostic_points("Residuals against predictions"),
        [expected.fittedvalues, expected.resid_deviance],
        atol=1e-6,
    )


def test_intervals_are_scaled_except_for_indicators():
    bounds = smf.ols("rent ~ district + area", FLATS).fit().conf_int().to_numpy()[1:]
    bounds = bounds * [[1], [1], [FLATS["area"].std(ddof=0)]]
    report = FittedReport("rent ~ district + area")

    chart = create_coefficient_chart(report.summary, report.sample)

    assert chart.row_labels == ["district=Harbour", "district=Hills", "area"]
    np.testing.assert_allclose(np.array(chart.intervals)[:, :, 0], bounds)


@pytest.mark.parametrize("districts", [["Centre", "Harbour"], FLATS["district"]])
def test_classifier_has_roc_curves_and_confusion_matrix(districts, tmp_path):
    frame = FLATS[FLATS["district"].isin(districts)]
    frame.to_csv(tmp_path / "data.csv", index=False)

    report = FittedReport(
        "district ~ rent + area", linreg.LogisticRegression(), tmp_path / "data.csv"
    )

    label = report.model.classes_[-1]
    scores = report.model.predict_proba(frame)[:, -1]
    area = roc_auc_score(frame["district"] == label, scores)
    assert f"ROC curve of {label}: AUC {area:.3f}" in report.page
    table = report.page.partition("Confusion matrix")[2].partition("</table>")[0]
    expected = confusion_matrix(frame["district"], report.model.predict(frame))
    assert list(map(int, re.findall(r"<td>(\d+)", table))) == list(expected.flat)


def test_chart_has_one_row_per_level():
    report = FittedReport("rent ~ C(built)")

    chart = report.page.partition("<svg")[2].partition("</svg>")[0]

    labels = re.findall(r'<text class="y" x="\d+" y="([\d.]+)">(\d+)', chart)
    assert [int(label) for _, label in labels] == sorted(set(FLATS["built"]))
    assert min(np.diff([float(y) for y, _ in labels])) > 11  # The font size.


@pytest.mark.parametrize("suffix", ["", " - 1"])
@pytest.mark.parametrize(
    "target,model_class,expected_labels",
    [
        ("rent", linreg.LinearRegression, ["intercept"]),
        (
            "district",
            linreg.LogisticRegression,
            ["Harbour: intercept", "Hills: intercept"],
        ),
    ],
)
def test_feature_named_intercept_is_drawn_once(
    tmp_path, target, model_class, expected_labels, suffix
):
    path = tmp_path / "flats.csv"
    FLATS.rename(columns={"area": "intercept"}).to_csv(path, index=False)
    model = model_class(fit_intercept=not suffix)
    report = FittedReport(f"{target} ~ intercept{suffix}", model, path)

    chart = create_coefficient_chart(report.summary, report.sample)

    assert chart.row_labels == expected_labels
    expected = report.summary.coef[-1] * FLATS["area"].std(ddof=0)
    assert chart.points[-1][0] == pytest.approx(expected)
