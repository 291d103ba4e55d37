"""`curve_fit` against SciPy, and the classification metrics against scikit-learn."""

import json
import math
import warnings
from functools import partial
from operator import itemgetter

import numpy as np
from accuracy import DATA_DIRECTORY, count_correct_digits
from scipy import optimize
from sklearn import metrics
from tables import print_comparison_header, print_header, print_row
from timing import compare_speed

from linreg import ConvergenceError
from linreg.metrics.confusion import confusion_matrix
from linreg.metrics.ranking import roc_auc_score
from linreg.models.curve import curve_fit

RNG = np.random.default_rng(5)
TARGET_DIGITS = 6


def compile_model(dataset, module):
    """Return the model of a NIST data set, with the functions of math or NumPy."""
    names = ", ".join(f"b{j + 1}" for j in range(len(dataset["parameters"])))
    return eval(f"lambda x, {names}: {dataset['model']}", {**vars(module)})


def measure_digits(fit_curve, f, x, dataset):
    """Return the correct digits from each start; 0 if the fit does not converge."""
    digits = []
    for start in dataset["starts"]:
        try:
            parameters, _ = fit_curve(f, x, dataset["y"], start)
        except ConvergenceError, RuntimeError:
            digits.append(0)
        else:
            digits.append(count_correct_digits(parameters, dataset["parameters"]))
    return digits


def report_nist_digits():
    path = DATA_DIRECTORY / "nist_nonlinear.json"
    if not path.exists():
        print(f"\n{path} does not exist; set PUREMATRIX_DATA to the data directory.")
        return
    columns = [f"{name}, start {k}" for name in ("linreg", "SciPy") for k in (1, 2)]
    print_header("Correct digits on NIST's nonlinear sets", ["data set"], columns)
    rows = []
    for name, dataset in json.loads(path.read_text(encoding="utf-8")).items():
        x = dataset["x"]
        digits = measure_digits(curve_fit, compile_model(dataset, math), x, dataset)
        with warnings.catch_warnings(action="ignore"):
            f = compile_model(dataset, np)
            digits += measure_digits(optimize.curve_fit, f, np.transpose(x), dataset)
        print_row(name, *(f"{count:.1f}" for count in digits))
        rows.append(digits)
    run_counts = (np.array(rows) >= TARGET_DIGITS).sum(axis=0)
    print_row(f"runs with {TARGET_DIGITS} digits", *run_counts)


def evaluate_decay(x, amplitude, rate, offset):
    return amplitude * math.exp(-rate * x) + offset


def evaluate_decay_array(x, amplitude, rate, offset):
    return amplitude * np.exp(-rate * x) + offset


def compare_curve_fit(row_count):
    times = np.linspace(0, 8, row_count)
    x = times.tolist()
    y = RNG.normal(evaluate_decay_array(times, 5, 0.7, 2), 0.05).tolist()
    for baseline_name, f in [
        ("SciPy, f on arrays", evaluate_decay_array),
        ("SciPy, f per row", np.vectorize(evaluate_decay)),
    ]:
        compare_speed(
            f"curve_fit, {row_count:,} rows, 3 parameters",
            baseline_name,
            partial(curve_fit, evaluate_decay, x, y, [1, 1, 1]),
            partial(optimize.curve_fit, f, x, y, [1, 1, 1]),
            extract=itemgetter(0),
            tolerance=1e-6,
        )


def compare_metrics(row_count):
    scores = RNG.normal(size=row_count)
    y_true = (scores > RNG.logistic(size=row_count)).astype(int).tolist()
    y_pred = (scores > 0).astype(int).tolist()
    for function, baseline, values in [
        (roc_auc_score, metrics.roc_auc_score, scores.tolist()),
        (confusion_matrix, metrics.confusion_matrix, y_pred),
    ]:
        compare_speed(
            f"{function.__name__}, {row_count:,} rows",
            "scikit-learn",
            partial(function, y_true, values),
            partial(baseline, y_true, values),
        )


def compare_with_libraries():
    print_comparison_header("Curves and classification metrics")
    for row_count in (50, 5000):
        compare_curve_fit(row_count)
    for row_count in (50, 100_000):
        compare_metrics(row_count)
