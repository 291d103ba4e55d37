"""Processes from start to exit. All run from bytecode, as installed packages do."""

import compileall
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from tables import (
    format_duration,
    print_comparison,
    print_comparison_header,
    print_header,
    print_row,
)
from timing import MAX_ROUNDS, compare_speed, measure_pair

ROOT = Path(__file__).resolve().parents[1]
NUMPY_FIT_SCRIPT = """
import sys, numpy as np
data = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
design = np.c_[data[:, :-1], np.ones(len(data))]
print(np.linalg.lstsq(design, data[:, -1])[0][:-1].tolist())
"""
PANDAS_FIT_SCRIPT = """
import sys, pandas as pd
from sklearn.linear_model import LinearRegression
frame = pd.read_csv(sys.argv[1])
print(LinearRegression().fit(frame.drop(columns="y"), frame["y"]).coef_.tolist())
"""
# The library's fit on a file that is read with no check, and with no summary.
UNCHECKED_FIT_SCRIPT = """
import sys
from linreg import LinearRegression
from linreg.data import Batch, Schema
def read_batches(file, width):
    while lines := file.readlines(200_000):
        values = list(map(float, ",".join(lines).split(",")))
        yield Batch.from_columns([values[j::width] for j in range(width)])
with open(sys.argv[1]) as file:
    width = file.readline().count(",") + 1
    model = LinearRegression().fit_batches(read_batches(file, width), Schema(width - 1))
print(model.coef_)
"""
MODULE_LISTING_SCRIPT = """
import contextlib, io, json, sys
from linreg.cli.main import main
with contextlib.redirect_stdout(io.StringIO()):
    main(["fit", sys.argv[1], "--target", "y", "--json"])
print(json.dumps([name for name in sys.modules if name.startswith(("linreg", "pure"))]))
"""
PANDAS_SCRIPT_TEMPLATE = """
import sys, numpy as np, pandas as pd
frame = pd.read_csv(sys.stdin if sys.argv[1] == "-" else sys.argv[1])
{preparation}
design = np.c_[frame.drop(columns="y").astype(float), np.ones(len(frame))]
print(np.linalg.lstsq(design, frame["y"])[0][:-1].tolist())
"""
# By file kind: the format of its first column, and the pandas code that converts it.
FIRST_COLUMN_FORMATS = {
    "currency": (
        lambda x: [f"${value:,.2f}" for value in 1000 * x],
        "frame['x0'] = frame['x0'].str.replace('[$,]', '', regex=True)",
    ),
    "dates": (
        lambda x: pd.to_datetime(200 * x, unit="D").dt.strftime("%d/%m/%Y"),
        "dates = pd.to_datetime(frame['x0'], format='%d/%m/%Y')\n"
        "frame['x0'] = (dates - pd.Timestamp(0)).dt.days",
    ),
    "timestamps": (
        lambda x: pd.to_datetime(200 * x, unit="D").dt.round("s"),
        "times = pd.to_datetime(frame['x0'])\n"
        "frame['x0'] = (times - pd.Timestamp(0)) / pd.Timedelta(days=1)",
    ),
    "8 levels": (
        lambda x: [f"level {int(value) % 8}" for value in x],
        "levels = pd.get_dummies(frame.pop('x0'), drop_first=True)\n"
        "frame = levels.join(frame)",
    ),
    "missing values": (lambda x: x.where(x < 90), "frame = frame.dropna()"),
}
FORMULA = "y ~ x0 + x1 + x0:x1 + I(x2**2)"
STATSMODELS_SCRIPT = f"""
import sys, pandas as pd, statsmodels.formula.api as smf
result = smf.ols("{FORMULA}", pd.read_csv(sys.argv[1])).fit()
print(sorted(result.params.iloc[1:].tolist()))
"""
CROSS_VALIDATION_SCRIPT = f"""{PANDAS_FIT_SCRIPT}
from sklearn.model_selection import KFold, cross_val_score
folds = KFold(5, shuffle=True)
cross_val_score(LinearRegression(), frame.drop(columns="y"), frame["y"], cv=folds)
"""
PANDAS_PREDICT_SCRIPT = """
import json, sys, pandas as pd
frame = pd.read_csv(sys.argv[1])
intercept, *coefficients = json.loads(sys.argv[3])
frame["prediction"] = frame.drop(columns="y") @ coefficients + intercept
frame.to_csv(sys.argv[2], index=False)
"""
READ_CSV_SCRIPT = """
import sys, linreg
print(list(linreg.read_csv(sys.argv[1])[-1].values()))
"""
PANDAS_RECORDS_SCRIPT = """
import sys, pandas as pd
print(list(pd.read_csv(sys.argv[1]).to_dict("records")[-1].values()))
"""
NUMPY_INVERSE_SCRIPT = """
import json, numpy
print(json.dumps(numpy.linalg.inv([[2, 1], [7, 4]]).tolist()))
"""
IMPORT_TIMER_TEMPLATE = """
import time
start = time.perf_counter()
{statement}
print(time.perf_counter() - start)
"""
IMPORT_STATEMENTS = [
    "import purematrix",
    "from purematrix import Matrix",
    "from linreg import LinearRegression",
]


def run_python(*arguments, interpreter=sys.executable, stdin=None):
    """Run `interpreter` on the bytes `stdin`, and return any output parsed as JSON."""
    command = [interpreter, *arguments]
    process = subprocess.run(
        command, cwd=ROOT, input=stdin, stdout=subprocess.PIPE, check=True
    )
    return json.loads(process.stdout or "null")


def write_dataset(path, row_count, feature_count):
    rng = np.random.default_rng(3)
    X = rng.normal(50, 20, (row_count, feature_count))
    y = X.sum(axis=1) + rng.normal(size=row_count)
    header = ",".join([f"x{j}" for j in range(feature_count)] + ["y"])
    table = np.column_stack([X, y])
    np.savetxt(path, table, fmt="%.6f", delimiter=",", header=header, comments="")


def format_first_column(source_path, path, kind):
    format_values, _ = FIRST_COLUMN_FORMATS[kind]
    frame = pd.read_csv(source_path)
    frame["x0"] = format_values(frame["x0"])
    frame.to_csv(path, index=False)


def run_fit_command(path, *options, response=("--target", "y"), stdin=None):
    """Return the coefficients that `linreg fit` prints."""
    result = run_python(
        "-m", "linreg", "fit", path, *response, "--json", *options, stdin=stdin
    )
    return list(result["coefficients"].values())


def compare_limits(path):
    """Time two parts of `linreg fit`. Each bounds the speedup of the whole command."""
    numpy_fit = partial(run_python, "-c", NUMPY_FIT_SCRIPT, path)
    module_names = ", ".join(run_python("-c", MODULE_LISTING_SCRIPT, path))
    imports = f"import gc; gc.disable(); import json, {module_names}; gc.freeze()"
    durations = measure_pair(partial(run_python, "-c", imports), numpy_fit)
    print_comparison("limit: its imports alone", "a NumPy script", *durations)
    compare_speed(
        "limit: `split`, `float` and the fit alone",
        "a NumPy script",
        partial(run_python, "-c", UNCHECKED_FIT_SCRIPT, path),
        numpy_fit,
    )


def compare_fit_command(row_count, feature_count, *, numpy_target, pandas_target):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "data.csv")
        write_dataset(path, row_count, feature_count)
        for baseline_name, script, target in [
            ("a NumPy script", NUMPY_FIT_SCRIPT, numpy_target),
            ("pandas with scikit-learn", PANDAS_FIT_SCRIPT, pandas_target),
        ]:
            compare_speed(
                f"linreg fit, {row_count:,} x {feature_count}",
                baseline_name,
                partial(run_fit_command, path),
                partial(run_python, "-c", script, path),
                target=target,
            )
        compare_limits(path)
        compare_speed(
            "linreg fit with --report",
            "without --report",
            partial(run_fit_command, path, "--report", Path(directory, "report.html")),
            partial(run_fit_command, path),
        )


def compare_file_kinds(path, size):
    formatted_path = path.with_name("formatted.csv")
    for kind, (_, preparation) in FIRST_COLUMN_FORMATS.items():
        format_first_column(path, formatted_path, kind)
        script = PANDAS_SCRIPT_TEMPLATE.format(preparation=preparation)
        compare_speed(
            f"linreg fit with {kind}, {size}",
            "pandas with NumPy",
            partial(run_fit_command, formatted_path),
            partial(run_python, "-c", script, formatted_path),
        )


def compare_fit_options(path, size):
    script = PANDAS_SCRIPT_TEMPLATE.format(preparation="")
    compare_speed(
        f"linreg fit from a pipe, {size}",
        "pandas with NumPy",
        partial(run_fit_command, "-", stdin=path.read_bytes()),
        partial(run_python, "-c", script, "-", stdin=path.read_bytes()),
    )
    compare_speed(
        f"linreg fit --formula, {size}",
        "statsmodels",
        partial(run_fit_command, path, response=("--formula", FORMULA)),
        partial(run_python, "-c", STATSMODELS_SCRIPT, path),
        extract=sorted,
    )
    compare_speed(
        f"linreg fit --cv 5, {size}",
        "pandas with scikit-learn",
        partial(run_fit_command, path, "--cv", "5"),
        partial(run_python, "-c", CROSS_VALIDATION_SCRIPT, path),
    )


def compare_predict_command(path, size):
    model_path = path.with_name("model.json")
    output_path = path.with_name("output.csv")
    fit_arguments = ["fit", path, "--target", "y", "--json", "--save", model_path]
    result = run_python("-m", "linreg", *fit_arguments)
    parameters = json.dumps([result["intercept"], *result["coefficients"].values()])
    compare_speed(
        f"linreg predict, {size}",
        "pandas",
        partial(
            run_python, "-m", "linreg", "predict", model_path, path, "-o", output_path
        ),
        partial(run_python, "-c", PANDAS_PREDICT_SCRIPT, path, output_path, parameters),
        extract=lambda _: pd.read_csv(output_path)["prediction"],
    )


def compare_features(row_count, feature_count):
    size = f"{row_count:,} x {feature_count}"
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "data.csv")
        write_dataset(path, row_count, feature_count)
        compare_file_kinds(path, size)
        compare_fit_options(path, size)
        compare_predict_command(path, size)
        compare_speed(
            f"read_csv, {size}",
            "pandas, as records",
            partial(run_python, "-c", READ_CSV_SCRIPT, path),
            partial(run_python, "-c", PANDAS_RECORDS_SCRIPT, path),
        )


def measure_command_growth():
    """Print the time of `linreg fit` on 50,000 rows, and on ten times as many."""
    print_header(
        "linreg fit on 5 features",
        ["first column"],
        ["50,000 rows", "500,000 rows", "ratio"],
    )
    with tempfile.TemporaryDirectory() as directory:
        sources = [Path(directory, "short.csv"), Path(directory, "long.csv")]
        write_dataset(sources[0], 50_000, 5)
        write_dataset(sources[1], 500_000, 5)
        for kind in ["numbers", *FIRST_COLUMN_FORMATS]:
            paths = sources
            if kind in FIRST_COLUMN_FORMATS:
                paths = [source.with_suffix(".formatted") for source in sources]
                for source, path in zip(sources, paths):
                    format_first_column(source, path, kind)
            short, long = measure_pair(
                *[partial(run_fit_command, path) for path in paths]
            )
            print_row(
                kind,
                format_duration(short),
                format_duration(long),
                f"{long / short:.1f}",
            )


def compare_inverse_command():
    durations = measure_pair(
        partial(run_python, "-m", "purematrix", "inverse", "2 1; 7 4", "--json"),
        partial(run_python, "-c", NUMPY_INVERSE_SCRIPT),
    )
    print_comparison("purematrix inverse, 2 x 2", "a NumPy script", *durations)


def compare_import_time(statement):
    script = IMPORT_TIMER_TEMPLATE.format(statement=statement)
    numpy_script = IMPORT_TIMER_TEMPLATE.format(statement="import numpy")
    durations = []
    numpy_durations = []
    for _ in range(MAX_ROUNDS):
        durations.append(run_python("-S", "-c", script))
        numpy_durations.append(run_python("-c", numpy_script))
    print_comparison(
        f"`{statement}`", "`import numpy`", min(durations), min(numpy_durations)
    )


def compare_processes():
    print_comparison_header("From process start to exit")
    for package in ("purematrix", "linreg"):
        compileall.compile_dir(ROOT / package, quiet=1)
    compare_fit_command(1000, 5, numpy_target=3, pandas_target=15)
    compare_fit_command(100_000, 10, numpy_target=0.8, pandas_target=2)
    compare_fit_command(1000, 200, numpy_target=None, pandas_target=None)
    compare_features(1000, 5)
    compare_features(100_000, 5)
    compare_inverse_command()
    for statement in IMPORT_STATEMENTS:
        compare_import_time(statement)
    measure_command_growth()
