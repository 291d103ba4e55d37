"""Export of fitted models as C headers, which each test compiles and runs."""

import importlib
import math
import pkgutil
import re
from datetime import date, timedelta
from functools import cache

import numpy as np
import pytest

import linreg
from linreg import (
    LinearRegression,
    LogisticRegression,
    OneHotEncoder,
    PolynomialFeatures,
    PolynomialRegression,
    StandardScaler,
    export_c,
    fit_formula,
    make_pipeline,
)
from linreg.data import LabeledRows
from linreg.export import c_steps, python_steps
from linreg.export.description import describe_model
from linreg.predictors import PredictionStep
from linreg.registry import find_estimator_class
from tests.helpers.c_compiler import (
    WARNING_FLAGS,
    evaluate_c,
    format_print,
    run_c_program,
)
from tests.helpers.runtimes import run_micropython

# Relative to the largest prediction: about 50 and 40 times the machine epsilon.
TOLERANCES = {"double": 1e-14, "float": 5e-6}
EPOCH = date(1970, 1, 1)
SPECIAL_TEXTS = [
    "*/ int injected; /*",
    "??/",
    "???=??)",
    "line continuation \\",
    'quote " and\nnewline\r#error',
    "größe 😀1\u202e",
    "%s {0} {real} }{",
    "",
]


def make_records():
    """Return records whose numbers are exact in a C float."""
    rng = np.random.default_rng(7)
    return [
        {
            "a": int(rng.integers(8, 200)) / 8,
            "b": int(rng.integers(-50, 50)) / 4,
            "count": (1 << 23) + int(rng.integers(-4_000_000, 4_000_000)),
            "offset": 16_000_000 + int(rng.integers(0, 10)),
            "district": ["north", "east", "west"][i % 3],
            "doors": [2, 4, 5, 3][i % 4],
            "day": date(2024, 1, 1) + timedelta(int(rng.integers(0, 900))),
            "noise": float(rng.normal()),
        }
        for i in range(60)
    ]


RECORDS = make_records()
Y = [row["a"] / 4 + row["b"] / 8 + row["noise"] + 5 for row in RECORDS]
TARGETS = {
    "number": Y,
    "pair": [[y, 3 - y * y] for y in Y],
    "binary": ["yes" if y > 8 else "no" for y in Y],
    "class": [10 * round(y / 3) for y in Y],
}
NUMERIC = "a b offset"
FORMULA = (
    "y ~ log(a) * district + poly(day, 3) + C(doors):b + sqrt(a) + exp(-b / 9)"
    " + I(b**2 - 1 / (a + 2.5))"
)
# The estimator, its columns or formula, and its targets.
MODELS = {
    "linear": (LinearRegression(), NUMERIC, "number"),
    "ridge": (linreg.Ridge(fit_intercept=False), "a b", "number"),
    "lasso": (linreg.Lasso(0.5), NUMERIC, "number"),
    "elastic_net": (linreg.ElasticNet(0.5), NUMERIC, "number"),
    "descent": (linreg.GradientDescentRegressor(), NUMERIC, "number"),
    "recursive": (linreg.RecursiveLeastSquares(0.95), NUMERIC, "number"),
    "robust": (linreg.RobustRegression(), NUMERIC, "number"),
    "quantile": (linreg.QuantileRegressor(0.8), NUMERIC, "number"),
    "poisson": (linreg.PoissonRegressor(), NUMERIC, "number"),
    "targets": (LinearRegression(), NUMERIC, "pair"),
    "binary": (LogisticRegression(1), NUMERIC, "binary"),
    "multinomial": (LogisticRegression(1), NUMERIC, "class"),
    "line": (PolynomialRegression(1), "a", "number"),
    "polynomial": (PolynomialRegression(4), "offset", "number"),
    "counts": (PolynomialRegression(6), "count", "number"),
    "counts_through_zero": (PolynomialRegression(6, False), "count", "number"),
    "through_zero": (PolynomialRegression(3, fit_intercept=False), "a", "number"),
    "scaler": (make_pipeline(StandardScaler(), linreg.Ridge()), NUMERIC, "number"),
    "encoders": (
        make_pipeline(
            OneHotEncoder(["district"]),
            OneHotEncoder(["doors"]),
            StandardScaler(),
            PolynomialFeatures(),
            linreg.Ridge(),
        ),
        "a district doors",
        "pair",
    ),
    "formula": (LinearRegression(), FORMULA, "number"),
    "formula_classifier": (
        make_pipeline(StandardScaler(), LogisticRegression(1)),
        "y ~ a + district + day",
        "class",
    ),
}


@cache
def fit_model(name):
    """Return the fitted model, and its records with the keys in column order."""
    estimator, columns, target_kind = MODELS[name]
    targets = TARGETS[target_kind]
    if "~" not in columns:
        rows = [{key: row[key] for key in columns.split()} for row in RECORDS]
        return estimator.fit(rows, targets), rows
    records = [{**row, "y": y} for row, y in zip(RECORDS, targets, strict=True)]
    model = fit_formula(columns, records, estimator)
    keys = [column.name for column in model.schema_.columns]
    return model, [{key: row[key] for key in keys} for row in RECORDS]


def format_row(row, float_type):
    """Return a C array for the values of a record, as a user would write it."""
    cells = []
    for j, value in enumerate(row.values()):
        if isinstance(value, str):
            cells.append(f'encode_level({j}, "{value}")')
        elif isinstance(value, date):
            cells.append(f"encode_date({value.year}, {value.month}, {value.day})")
        else:
            cells.append("NAN" if math.isnan(value) else f"({float_type}){value}")
    return f"({float_type}[COLUMN_COUNT]){{{', '.join(cells)}}}"


def call_c_function(model, function, rows, float_type, directory, output_count=None):
    """Return the results for `rows`; with an `output_count`, a list for each row."""
    headers = [export_c(model, float_type)]
    arrays = [format_row(row, float_type) for row in rows]
    if output_count is None:
        return evaluate_c(headers, [f"{function}({x})" for x in arrays], directory)
    statements = [f"{float_type} output[{output_count}];"]
    for array in arrays:
        statements.append(f"{function}({array}, output);")
        statements += [format_print(f"output[{k}]") for k in range(output_count)]
    output = run_c_program(headers, statements, directory)
    return np.array(output.split(), dtype=float).reshape(len(rows), -1)


def assert_close(actual, expected, float_type):
    max_error = TOLERANCES[float_type] * np.abs(expected).max()
    np.testing.assert_allclose(actual, expected, rtol=0, atol=max_error)


def format_bytes(text):
    return '"' + "".join(f"\\x{byte:02x}" for byte in text.encode()) + '"'


def list_subclasses(base_class):
    children = base_class.__subclasses__()
    return children + [cls for child in children for cls in list_subclasses(child)]


def test_both_exporters_and_these_tests_cover_every_step_kind():
    for module in pkgutil.walk_packages(linreg.__path__, "linreg."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    kinds = {step_class.kind for step_class in list_subclasses(PredictionStep)}
    descriptions = [describe_model(fit_model(name)[0]) for name in MODELS]

    assert set(c_steps.STEP_GENERATORS) == kinds
    assert {"encoding", *python_steps.STEP_GENERATORS} == kinds
    assert {step.kind for item in descriptions for step in item.steps} == kinds


def test_these_tests_cover_every_model_class():
    classes = filter(None, map(find_estimator_class, linreg.__all__))
    names = {
        cls.__name__ for cls in classes if cls._role in ("regressor", "classifier")
    }

    assert {describe_model(fit_model(name)[0]).name for name in MODELS} == names


@pytest.mark.parametrize("float_type", TOLERANCES)
@pytest.mark.parametrize("name", MODELS)
def test_c_predict_matches_model(name, float_type, tmp_path):
    model, rows = fit_model(name)
    expected = model.predict(rows)
    if hasattr(model, "classes_"):
        expected = list(map(list(model.classes_).index, expected))
    count = 2 if MODELS[name][2] == "pair" else None

    actual = call_c_function(model, "predict", rows, float_type, tmp_path, count)

    assert_close(actual, expected, float_type)


@pytest.mark.parametrize("name", MODELS)
def test_python_predict_matches_model(name):
    model, rows = fit_model(name)
    namespace = {}

    exec(linreg.export_python(model), namespace)

    actual = list(map(namespace["predict"], rows))
    if hasattr(model, "classes_"):
        assert actual == model.predict(rows)
    else:
        assert_close(actual, model.predict(rows), "double")


@pytest.mark.parametrize("float_type", TOLERANCES)
@pytest.mark.parametrize("name", ["binary", "multinomial"])
def test_probability_matches_model(name, float_type, tmp_path):
    model, rows = fit_model(name)
    rows = rows + [{**rows[0], "a": 1e30}, {**rows[0], "a": -1e30}]
    expected = np.array(model.predict_proba(rows))
    count = len(model.classes_)
    if name == "binary":
        expected = expected[:, 1]
        count = None

    actual = call_c_function(model, "probability", rows, float_type, tmp_path, count)

    assert_close(actual, expected, float_type)


@pytest.mark.parametrize("float_type", TOLERANCES)
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("linear", {"a": math.nan}),
        ("poisson", {"a": 1e30}),
        ("formula", {"a": 0}),
        ("formula", {"a": -1}),
        ("formula", {"b": -1e5}),
        ("formula", {"district": "south"}),
        ("formula", {"district": 0.5}),
        ("formula", {"district": 3}),
        ("formula", {"doors": 1}),
        ("binary", {"b": math.nan}),
        ("formula_classifier", {"district": -1}),
    ],
)
def test_invalid_row_has_no_prediction(name, change, float_type, tmp_path):
    model, rows = fit_model(name)
    expected = -1 if hasattr(model, "classes_") else math.nan

    actual = call_c_function(model, "predict", [rows[0] | change], float_type, tmp_path)

    np.testing.assert_equal(actual, [expected])


def test_later_operation_does_not_hide_undefined_value(tmp_path):
    records = [{"a": a, "y": a % 3} for a in range(2, 9)]
    model = fit_formula("y ~ exp(-1 / a) + I(1 ** sqrt(a) * a)", records)

    actual = call_c_function(
        model, "predict", [{"a": 0}, {"a": -1}], "double", tmp_path
    )

    assert np.isnan(actual).all()


def test_targets_can_overwrite_row(tmp_path):
    model = LinearRegression().fit([[0, 0], [1, 0], [0, 1]], [[0, 0], [0, 2], [3, 0]])
    statements = ["double v[] = {5, 7};", "predict(v, v);", format_print("v[0] * v[1]")]

    output = run_c_program([export_c(model)], statements, tmp_path)

    assert float(output) == pytest.approx(21 * 10)


def test_encode_date_matches_calendar(tmp_path):
    days = [date(1, 1, 1), date(1900, 3, 1), date(2000, 2, 29), date(9999, 12, 31)]
    days += [date(2024, month, 28) for month in range(1, 13)]
    fields = [day.timetuple()[:3] for day in days]
    fields += [(1900, 2, 29), (2024, 4, 31), (2024, 13, 1), (2024, 1, 0), (0, 1, 1)]
    header = export_c(fit_model("formula")[0], "float")

    actual = evaluate_c([header], [f"encode_date{x}" for x in fields], tmp_path)

    np.testing.assert_equal(actual, [(day - EPOCH).days for day in days] + [np.nan] * 5)


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ([1, 2, 3], [1, 2, 3]),
        ([-0.5, 0.1, 4.0], [-0.5, 0.1, 4]),
        (["007", "8", "9"], [0, 1, 2]),
        (["1", "1.0", "2"], [0, 1, 2]),
        (["1", "inf", "nan"], [0, 1, 2]),
    ],
)
def test_level_codes_require_numeric_levels(levels, expected, tmp_path):
    model = make_pipeline(OneHotEncoder([0]), LinearRegression())
    model.fit([[level] for level in levels], [10, 20, 40])
    rows = [{"x0": code} for code in expected]

    actual = call_c_function(model, "predict", rows, "float", tmp_path)

    assert actual == pytest.approx([10, 20, 40])


def test_names_levels_and_labels_stay_text(tmp_path):
    count = len(SPECIAL_TEXTS)
    rows = [[text] + [0] * (count - 1) for text in SPECIAL_TEXTS]
    model = make_pipeline(OneHotEncoder(), StandardScaler(), LogisticRegression(0.1))
    model.fit(LabeledRows(rows, SPECIAL_TEXTS), SPECIAL_TEXTS)
    expressions = []
    for text in map(format_bytes, SPECIAL_TEXTS):
        row = f"(double[COLUMN_COUNT]){{encode_level(0, {text})}}"
        expressions.append(f"strcmp(get_class_label(predict({row})), {text})")
    expressions += ["get_class_label(-1) != NULL", "!!get_class_label(CLASS_COUNT)"]

    actual = evaluate_c([export_c(model)], expressions, tmp_path)

    assert actual == [0] * len(expressions)


def test_level_with_null_character_matches_no_other_text(tmp_path):
    model = make_pipeline(OneHotEncoder(), LinearRegression())
    model.fit([["a\0b"], ["c"]], [1, 2])
    expressions = [
        'encode_level(0, "a")',
        "encode_level(0, NULL)",
        'encode_level(0, "c")',
    ]

    actual = evaluate_c([export_c(model)], expressions, tmp_path)

    np.testing.assert_equal(actual, [np.nan, np.nan, 1])


def test_prefixes_separate_headers_in_one_source_file(tmp_path):
    headers = [
        export_c(fit_model(name)[0], float_type, f"{name}_{float_type}")
        for name in MODELS
        for float_type in TOLERANCES
    ]
    for slope, prefix in [(2, ""), (3, "gain"), (4, "bias_")]:
        headers += [
            export_c(LinearRegression().fit([0, 1], [0, slope]), prefix=prefix)
        ] * 2
    calls = [f"{prefix}predict((double[]){{1}})" for prefix in ("", "gain_", "bias_")]

    assert evaluate_c(headers, calls, tmp_path) == [2, 3, 4]


def test_headers_without_prefix_link_from_separate_source_files(tmp_path):
    headers = [export_c(LinearRegression().fit([0, 1], [0, k])) for k in (2, 3)]
    function = "double predict_other(void) { return predict((double[]){1}); }\n"
    (tmp_path / "other.c").write_text(headers[1] + function)
    statements = ["double predict_other(void);", format_print("predict_other()")]
    statements.append(format_print("predict((double[]){1})"))

    output = run_c_program(headers[:1], statements, tmp_path, ["cc", "other.c"])

    assert output.split() == ["3", "2"]


def test_second_model_without_prefix_is_a_compile_error(tmp_path):
    headers = [export_c(LinearRegression().fit([0, 1], [0, k])) for k in (2, 3)]

    with pytest.raises(AssertionError, match="redefinition"):
        run_c_program(headers, [], tmp_path)


@pytest.mark.parametrize(
    "command",
    [["cc", "-std=c99", "-O2", "-Wdouble-promotion"], ["c++", "-x", "c++"]],
    ids=["no double arithmetic", "C++"],
)
def test_float_headers_compile_with_other_options(command, tmp_path):
    headers = [export_c(fit_model(name)[0], "float", name) for name in MODELS]
    statements = ["float x = 1;", format_print("line_predict(&x)")]

    output = run_c_program(headers, statements, tmp_path, command + WARNING_FLAGS)

    assert_close(float(output), fit_model("line")[0].predict_one(1), "float")


def test_header_includes_only_math_and_string():
    header = export_c(fit_model("formula_classifier")[0])

    assert re.findall(r"#include (.*)", header) == ["<math.h>", "<string.h>"]


def test_nanosecond_center_is_subtracted_exactly(tmp_path):
    timestamps = [1_800_000_000 * 10**9 + 256 * k for k in (0, 1, 3)]
    model = LinearRegression().fit(timestamps, [1, 2, 5])
    rows = [{"t": t} for t in timestamps]

    actual = call_c_function(model, "predict", rows, "double", tmp_path)

    assert_close(actual, model.predict(timestamps), "double")


@pytest.mark.parametrize("slope", [1e-50, 1e50])
def test_constant_outside_float_range_raises(slope):
    model = LinearRegression().fit([-1, 1], [-slope, slope])

    with pytest.raises(ValueError, match="float_type 'float' has too small a range"):
        export_c(model, "float")


def test_float_level_collision_raises():
    model = make_pipeline(OneHotEncoder([0]), LinearRegression())
    model.fit([100_000_001, 100_000_002], [1, 2])

    with pytest.raises(
        ValueError, match="cannot distinguish the levels of column 'x0'"
    ):
        export_c(model, "float")


@pytest.mark.parametrize(
    "options",
    [{"float_type": value} for value in ("long double", float, None)]
    + [{"prefix": value} for value in ("1a", "_a", "a-b", "a;b", "ä", None)],
)
def test_invalid_option_raises(options):
    with pytest.raises(linreg.ParameterError) as error_info:
        export_c(fit_model("linear")[0], **options)

    assert [error_info.value.parameter] == list(options)


@pytest.mark.parametrize("model", [LinearRegression(), StandardScaler().fit([1, 2])])
def test_unfitted_model_or_transformer_raises(model):
    with pytest.raises(ValueError, match=r"not fitted|only a model"):
        export_c(model)


def test_micropython_exports_working_header(tmp_path):
    model, (row, *_) = fit_model("formula")
    path = tmp_path / "model.json"
    linreg.save(model, path)
    script = (
        "import linreg, sys; print(linreg.export_c(linreg.load(sys.argv[1]), 'float'))"
    )
    header = run_micropython("-c", script, path, heap_kb=400)

    actual = evaluate_c([header], [f"predict({format_row(row, 'float')})"], tmp_path)

    assert_close(actual, model.predict([row]), "float")
