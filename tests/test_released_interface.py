"""The interface of release 0.1.0: names, signatures, example values and JSON keys.

A change to this file breaks users' programs, and needs an upgrade step in CHANGELOG.md.
"""

import csv
import importlib
import inspect
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import linreg
from purematrix import Matrix, explain

ROOT = Path(__file__).resolve().parent.parent
FORMAT_1_PATHS = [
    path
    for path in sorted((ROOT / "tests/fixtures/format1").glob("*.json"))
    if path.name != "expected.json"
]

MODULE_NAMES = {
    "purematrix": """Matrix hstack vstack explain MatrixError ShapeError
        SingularMatrixError NotPositiveDefiniteError ConvergenceError""",
    "purematrix.kernels": """dot dots product subtract_dots affine norm gram exact_gram
        invert LUFactors SymmetricSolver EPS MANTISSA TINY split fixed shift bit_length
        to_integers quotient root_quotient to_float number is_sequence""",
    "purematrix.lazy": "lazy_names",
    "purematrix.console": "Parser run printable",
    "linreg": """LinearRegression Ridge ElasticNet Lasso PolynomialRegression
        GradientDescentRegressor LogisticRegression StandardScaler Pipeline
        make_pipeline train_test_split cross_val_score r2_score mean_squared_error
        mean_absolute_error accuracy_score log_loss save load export_python
        NotFittedError ConvergenceError""",
}

MATRIX_ATTRIBUTES = """exact data rows cols shape tolist flatten diagonal_entries latex
    T transpose trace inverse determinant rank pinv rref null_space cond lu qr cholesky
    svd eigh eig expm""".split()

LEAST_SQUARES_ATTRIBUTES = """fit partial_fit merge predict score summary
    predict_interval influence get_params set_params coef_ intercept_ dropped_
    n_features_in_ feature_names_in_"""

ESTIMATOR_ATTRIBUTES = {
    "LinearRegression": LEAST_SQUARES_ATTRIBUTES,
    "PolynomialRegression": LEAST_SQUARES_ATTRIBUTES,
    "Ridge": LEAST_SQUARES_ATTRIBUTES + " alpha_",
    "Lasso": LEAST_SQUARES_ATTRIBUTES + " alpha_ n_iter_",
    "ElasticNet": LEAST_SQUARES_ATTRIBUTES + " alpha_ n_iter_",
    "GradientDescentRegressor": LEAST_SQUARES_ATTRIBUTES
    + " n_iter_ loss_history_ scaled_coef_ scaled_intercept_",
    "LogisticRegression": """fit predict predict_proba decision_function score summary
        classes_ n_iter_ coef_ intercept_ dropped_""",
    "StandardScaler": """fit partial_fit transform fit_transform inverse_transform
        mean_ scale_""",
}

# The leading parameters of each callable. Later releases can append others.
SIGNATURES = {
    "purematrix.Matrix": "rows",
    "purematrix.Matrix.identity": "n",
    "purematrix.Matrix.zeros": "rows cols",
    "purematrix.Matrix.diagonal": "values",
    "purematrix.Matrix.column": "values",
    "purematrix.Matrix.parse": "text",
    "purematrix.Matrix.map": "function",
    "purematrix.Matrix.with_entry": "i j value",
    "purematrix.Matrix.multiply": "other",
    "purematrix.Matrix.hadamard": "other",
    "purematrix.Matrix.kron": "other",
    "purematrix.Matrix.norm": "order='fro'",
    "purematrix.Matrix.solve": "b",
    "purematrix.Matrix.lstsq": "b",
    "purematrix.Matrix.regularized_inverse": "lam=0 exclude_index=None",
    "purematrix.Matrix.regularizedInverse": "lam=0 exclude_index=None",
    "purematrix.explain": "operation A B=None",
    "linreg.LinearRegression": "fit_intercept=True",
    "linreg.Ridge": "alpha=1.0 fit_intercept=True",
    "linreg.Lasso": "alpha=1.0 fit_intercept=True max_iter=1000 tol=0.0",
    "linreg.ElasticNet": """alpha=1.0 l1_ratio=0.5 fit_intercept=True max_iter=1000
        tol=0.0""",
    "linreg.PolynomialRegression": "degree=2 fit_intercept=True",
    "linreg.GradientDescentRegressor": """learning_rate=None max_iter=100000 tol=1e-11
        standardize=True alpha=0.0 fit_intercept=True""",
    "linreg.LogisticRegression": "alpha=0.0 fit_intercept=True max_iter=200",
    "linreg.LinearRegression.fit": "X y sample_weight=None",
    "linreg.LinearRegression.partial_fit": "X y sample_weight=None",
    "linreg.LinearRegression.merge": "other",
    "linreg.LinearRegression.influence": "X y sample_weight=None",
    "linreg.LinearRegression.predict_interval": """X level=0.95 sample_weight=None
        mean=False""",
    "linreg.train_test_split": "arrays test_size=0.25 random_state=0 shuffle=True",
    "linreg.cross_val_score": """model X y cv=5 scoring=None sample_weight=None
        random_state=None""",
    "linreg.r2_score": "y_true y_pred sample_weight=None",
    "linreg.mean_squared_error": "y_true y_pred sample_weight=None",
    "linreg.mean_absolute_error": "y_true y_pred sample_weight=None",
    "linreg.accuracy_score": "y_true y_pred sample_weight=None",
    "linreg.log_loss": "y_true y_proba sample_weight=None labels=None",
    "linreg.save": "model path",
    "linreg.load": "path",
    "linreg.export_python": "model",
}

SHARED_JSON_KEYS = """coefficients intercept r2 rows_used model target stderr t p
    intercept_stderr intercept_t intercept_p vif aic bic dropped rows_left_out
    columns_left_out notes"""


def run_module(*arguments):
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def fit_flats_file(*options):
    arguments = ["linreg", "fit", "examples/flats.csv", "--target", "rent", "--json"]
    return json.loads(run_module(*arguments, *options))


@pytest.mark.parametrize("module_name", MODULE_NAMES)
def test_module_names(module_name):
    module = importlib.import_module(module_name)
    names = MODULE_NAMES[module_name].split()

    assert [name for name in names if not hasattr(module, name)] == []


def test_matrix_attributes():
    assert set(MATRIX_ATTRIBUTES) <= set(dir(Matrix))


@pytest.mark.parametrize("class_name", ESTIMATOR_ATTRIBUTES)
def test_estimator_attributes(class_name):
    expected = set(ESTIMATOR_ATTRIBUTES[class_name].split())

    assert expected <= set(dir(getattr(linreg, class_name)))


@pytest.mark.parametrize("qualified_name", SIGNATURES)
def test_signature(qualified_name):
    package_name, *attribute_names = qualified_name.split(".")
    function = importlib.import_module(package_name)
    for attribute_name in attribute_names:
        function = getattr(function, attribute_name)

    actual = [
        name
        if parameter.default is parameter.empty
        else f"{name}={parameter.default!r}"
        for name, parameter in inspect.signature(function).parameters.items()
        if name != "self"
    ]

    expected = SIGNATURES[qualified_name].split()
    assert actual[: len(expected)] == expected


def test_result_fields():
    A = Matrix([[4, 1], [1, 3]])
    model = linreg.LinearRegression().fit([1, 2, 3, 4], [1, 3, 2, 5])
    classifier = linreg.LogisticRegression().fit([1, 2, 3, 4], [0, 1, 0, 1])
    results = [
        (A.lu(), "P L U solve"),
        (A.qr(), "Q R solve"),
        (A.svd(), "U s Vt"),
        (A.eigh(), "values vectors"),
        (A.eig(), "values vectors"),
        (explain("solve", A, [1, 2]), "result family latex"),
        (explain("inverse", A)[0], "kind operation reason matrix"),
        (model.summary(), "names coef stderr t p vif rows r2 adj_r2 residual_sd"),
        (model.summary(), "f f_p log_likelihood aic bic dropped notes"),
        (classifier.summary(), "z t pseudo_r2"),
        (model.influence([1], [1]), "leverage studentized studentized_external"),
        (model.influence([1], [1]), "cooks_distance"),
    ]

    for result, names in results:
        assert [name for name in names.split() if not hasattr(result, name)] == []


def test_matrix_example_values():
    A = Matrix([[2, 1], [7, 4]])
    assert repr(A.inverse()) == "Matrix([[4.0, -1.0], [-7.0, 2.0]])"
    assert (A.solve([3, 11]), A @ [1, 1], A.determinant()) == ([1, 1], [3, 11], 1)
    inverse = Matrix.parse("1/2 1/3; 1/3 0.2").inverse()
    assert str(inverse) == "[ -18   30 ]\n[  30  -45 ]"
    assert Matrix([[3e-19, 2], [5, 1]]).solve([4, 17]) == [3, 2]
    assert Matrix([[0.7, -0.2, -0.3], [-0.4, 0.6, -0.1], [-0.3, -0.4, 0.4]]).rank() == 2
    X = Matrix.parse("1 1; 2 1; 3 1")
    assert (X.T @ X).solve(X.T @ [1, 2, 2]) == [Fraction(1, 2), Fraction(2, 3)]


def test_explanation_example_values():
    steps = explain("inverse", [[2, 1], [7, 4]])

    assert [(step.kind, step.operation) for step in steps if step.operation] == [
        ("clear", "R2 <- R2 - 7/2 R1"),
        ("scale", "R1 <- 1/2 R1"),
        ("clear", "R1 <- R1 - R2"),
        ("scale", "R2 <- 2 R2"),
    ]
    assert explain("solve", [[1, 2], [2, 4]], [1, 2])[-1].operation == "x1 = 1 - 2 x2"


def test_regression_guide_values():
    with open(ROOT / "examples" / "flats.csv", newline="") as file:
        flats = list(csv.DictReader(file))
    names = ("area", "built", "distance", "rooms")
    X = [{name: float(flat[name]) for name in names} for flat in flats]
    y = [float(flat["rent"]) for flat in flats]
    X_train, X_test, y_train, y_test = linreg.train_test_split(
        X, y, test_size=0.2, random_state=1
    )
    new_flat = {"area": 70, "built": 1990, "distance": 3.5, "rooms": 3}

    model = linreg.LinearRegression().fit(X_train, y_train)
    lasso = linreg.make_pipeline(linreg.StandardScaler(), linreg.Lasso(alpha="cv"))
    labels = [rent > 1000 for rent in y_train]
    classifier = linreg.LogisticRegression().fit(X_train, labels)

    expected = [-5076.1251, 12.549867, 2.7066161, -29.035449, -26.615645]
    assert model.summary().coef == pytest.approx(expected, rel=1e-7)
    assert round(max(model.influence(X_train, y_train).cooks_distance), 3) == 0.077
    assert round(sum(linreg.cross_val_score(model, X_train, y_train)) / 5, 3) == 0.88
    assert round(sum(linreg.cross_val_score(lasso, X_train, y_train)) / 5, 3) == 0.878
    assert round(model.score(X_test, y_test), 3) == 0.888
    assert list(map(round, model.predict_interval([new_flat])[0])) == [841, 1173]
    assert round(classifier.predict_proba([new_flat])[0][1], 2) == 0.48


def test_fit_json_keys():
    document = fit_flats_file("--cv", 5)

    expected = f"{SHARED_JSON_KEYS} adj_r2 residual_sd f f_p cv".split()
    assert set(expected) <= set(document)
    assert set(document["cv"]) == {"folds", "r2", "scores"}
    assert document["cv"]["r2"] == pytest.approx(0.913235, abs=1e-6)
    assert document["coefficients"]["district=Hills"] == pytest.approx(19.658575)
    assert set(fit_flats_file("--test-size", 0.2)["test"]) == {"rows", "r2", "rmse"}


def test_logistic_fit_json_keys(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("x,y\n" + "".join(f"{i},{i * i % 3}\n" for i in range(30)))
    options = ["--target", "y", "--json", "--test-size", 5]

    document = json.loads(run_module("linreg", "fit", path, *options))

    expected = f"{SHARED_JSON_KEYS} classes pseudo_r2 accuracy test".split()
    assert set(expected) <= set(document)
    assert set(document["test"]) == {"rows", "accuracy", "log_loss"}


def test_predict_json_keys(tmp_path):
    model_path = tmp_path / "model.json"
    fit_flats_file("--save", model_path)
    row = "district=Hills rooms=2 area=60 distance=6 built=2001".split()

    output = run_module("linreg", "predict", model_path, *row, "--json", "--interval")

    expected = {"prediction": 834.7238, "low": 701.9545, "high": 967.4931}
    assert json.loads(output) == pytest.approx(expected)
    encoded_row = [0, 1, 2, 60, 6, 2001]
    assert linreg.load(model_path).predict([encoded_row]) == pytest.approx([834.7238])


def test_calculator_json_keys():
    output = run_module("purematrix", "inverse", "2 1; 7 5", "--json", "--steps")

    document = json.loads(output)
    assert document["result"] == [["5/3", "-1/3"], ["-7/3", "2/3"]]
    assert set(document["steps"][0]) == {"kind", "operation", "reason", "matrix"}
    for operation, keys in [("lu", "P L U"), ("qr", "Q R"), ("svd", "U s Vt")]:
        output = run_module("purematrix", operation, "2 1; 7 5", "--json")
        assert list(json.loads(output)) == keys.split()


def assert_contains(actual, expected):
    """Assert that two JSON values are equal, except for further keys in `actual`."""
    if isinstance(expected, dict):
        for key in expected:
            assert_contains(actual[key], expected[key])
    elif isinstance(expected, list):
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_contains(actual_item, expected_item)
    else:
        assert actual == expected


def remove_polynomial_scale(line):
    """Undo the migration's scaling by powers of two, which is exact."""
    if "scale_exponent" not in line:
        return
    for j in range(len(line["weights"])):
        factor = 2.0 ** ((j + 1) * line["scale_exponent"])
        line["centre"][j] /= factor
        line["weights"][j] *= factor
    raw_terms = zip([line["intercept"], *line["coef"]], line["coef_exponents"])
    line["intercept"], *line["coef"] = [value * 2.0**e for value, e in raw_terms]


@pytest.mark.parametrize("path", FORMAT_1_PATHS, ids=lambda path: path.stem)
def test_format_1_round_trip(path, tmp_path):
    original = json.loads(path.read_text(encoding="utf-8"))

    linreg.save(linreg.load(path), tmp_path / "model.json")

    migrated = json.loads((tmp_path / "model.json").read_text(encoding="utf-8"))
    assert migrated["version"] == 2
    remove_polynomial_scale(migrated["model"].get("line", {}))
    assert_contains(migrated["model"], original["model"])
