"""purematrix against pure-Python packages, loops and NumPy."""

import importlib
import math
import subprocess
import sys
from operator import attrgetter, mul
from pathlib import Path

import baselines
import mpmath
import numpy as np
import sympy
from tables import format_duration, print_comparison_header, print_header, print_row
from timing import compare_speed, measure_pair

from purematrix import Matrix, explain

RNG = np.random.default_rng(1)
PEER_DIRECTORY = Path(__file__).parent / ".peers"
LARGE_SIZE = 64  # The higher target for the inverse applies from this size.
MEDIUM_SIZES = range(9, 48)  # The lower target for solve and determinant applies here.
MPMATH_TARGET = 10


def load_peer_class(distribution, version):
    """Install `distribution` if necessary, and return its Matrix class.

    Both peers are imported as `pymatrix`, so each has its own directory.
    """
    directory = PEER_DIRECTORY / distribution
    if not directory.exists():
        options = ["--quiet", "--no-deps", "--target", directory]
        requirement = f"{distribution}=={version}"
        command = [sys.executable, "-m", "pip", "install", *options, requirement]
        subprocess.run(command, check=True)
    sys.path.insert(0, str(directory))
    module = importlib.import_module("pymatrix")
    del sys.path[0]
    for name in list(sys.modules):
        if name.partition(".")[0] == "pymatrix":
            del sys.modules[name]
    return module.Matrix


def make_random_rows(n):
    """Return a well-conditioned n x n matrix that needs pivoting."""
    noise = RNG.uniform(-1, 1, (n, n))
    permutation = np.eye(n)[RNG.permutation(n)]
    return (noise + math.sqrt(n) * permutation).tolist()


def compare_with_grokla(operation, function, baseline, target=None):
    def extract_rows(result):
        return getattr(result, "_data", result)  # A determinant is a scalar.

    compare_speed(
        operation,
        "GrokLA",
        function,
        baseline,
        target=target,
        extract_baseline=extract_rows,
    )


def compare_floats_with_grokla(grokla_class, n):
    left = make_random_rows(n)
    right = make_random_rows(n)
    b = RNG.normal(size=n).tolist()
    A = Matrix(left)
    B = Matrix(right)
    peer_A = grokla_class(left)
    peer_B = grokla_class(right)
    inverse_target = 4 if n >= LARGE_SIZE else 2.5
    lu_target = 1.4 if n in MEDIUM_SIZES else 2

    for operation, function, baseline, target in [
        ("multiply", lambda: A @ B, lambda: peer_A @ peer_B, 2.5),
        ("inverse", A.inverse, peer_A.inv, inverse_target),
        ("solve", lambda: A.solve(b), lambda: peer_A.solve(b), lu_target),
        ("determinant", A.determinant, peer_A.det, lu_target),
    ]:
        compare_with_grokla(f"{operation}, n = {n}", function, baseline, target)
    if n >= LARGE_SIZE:
        compare_speed(
            f"multiply, n = {n}",
            "`sum(map(mul, ...))`",
            lambda: A @ B,
            lambda: baselines.multiply_rows(left, right),
            target=2,
        )


def compare_ints_with_grokla(grokla_class, n):
    rows = (RNG.integers(-9, 10, (n, n)) + 20 * np.eye(n, dtype=int)).tolist()
    b = RNG.integers(1, 9, n).tolist()
    A = Matrix(rows)
    peer_A = grokla_class(rows)

    compare_with_grokla(
        f"product of ints, n = {n}", lambda: A @ A, lambda: peer_A @ peer_A, 2.5
    )
    compare_with_grokla(f"inverse of ints, n = {n}", A.inverse, peer_A.inv)
    compare_with_grokla(
        f"solve on ints, n = {n}", lambda: A.solve(b), lambda: peer_A.solve(b)
    )
    compare_speed(
        f"exact determinant of ints, n = {n}",
        "GrokLA, rounded",
        A.determinant,
        peer_A.det,
    )


def compare_with_pymatrix(n):
    rows = make_random_rows(n)
    A = Matrix(rows)
    peer_A = load_peer_class("pymatrix", "3.0.1").from_list(rows)

    for operation, function, baseline in [
        ("multiply", lambda: A @ A, lambda: peer_A * peer_A),
        ("inverse", A.inverse, peer_A.inv),
    ]:
        compare_speed(
            f"{operation}, n = {n}",
            "pymatrix",
            function,
            baseline,
            target=2,
            extract_baseline=attrgetter("grid"),
        )


def compare_with_mpmath(n):
    array = np.array(make_random_rows(n))
    A = Matrix(array)
    S = Matrix(array + array.T)
    peer_A = mpmath.matrix(A.tolist())
    peer_S = mpmath.matrix(S.tolist())

    # Signs and order are not unique, so only the sorted magnitudes are compared.
    def sort_magnitudes(values):
        return sorted(float(abs(value)) for value in values)

    def extract_r_diagonal(result):
        return sort_magnitudes(result[1][i, i] for i in range(n))

    def extract_singular_values(result):
        return sort_magnitudes(result[1])

    def extract_eigenvalues(result):
        return sort_magnitudes(result[0])

    for operation, function, baseline, extract in [
        ("QR", A.qr, lambda: mpmath.qr(peer_A), extract_r_diagonal),
        ("SVD", A.svd, lambda: mpmath.svd_r(peer_A), extract_singular_values),
        ("eigh", S.eigh, lambda: mpmath.eigsy(peer_S), extract_eigenvalues),
        ("eig", A.eig, lambda: mpmath.eig(peer_A), extract_eigenvalues),
    ]:
        compare_speed(
            f"{operation}, n = {n}",
            "mpmath",
            function,
            baseline,
            target=MPMATH_TARGET,
            extract=extract,
        )


def compare_with_sympy(n):
    rows = RNG.integers(-9, 10, (n, n)).tolist()
    compare_speed(
        f"exact inverse, {n} x {n} ints",
        "SymPy",
        lambda: Matrix(rows).exact().inverse(),
        lambda: sympy.Matrix(rows).inv(),
        target=5,
        extract=lambda inverse: inverse.tolist(),
    )


def compare_with_peers(sizes=(2, 3, 8, 13, 16, 24, 48, 64, 128)):
    print_comparison_header("Matrices against pure-Python peers")
    grokla_class = load_peer_class("grokla", "0.1.2")
    for n in sizes:
        compare_floats_with_grokla(grokla_class, n)
    for n in (3, 16):
        compare_ints_with_grokla(grokla_class, n)
    compare_with_pymatrix(16)
    compare_with_mpmath(20)
    compare_with_sympy(30)


def compare_elementary_operations(n):
    rows = make_random_rows(n)
    vector = RNG.normal(size=n).tolist()
    A = Matrix(rows)

    def multiply_vector():
        return [sum(map(mul, row, vector)) for row in rows]

    def add_rows():
        return [[x + y for x, y in zip(a, b)] for a, b in zip(rows, rows)]

    def scale_rows():
        return [[2.5 * x for x in row] for row in rows]

    compare_speed(
        f"construction, n = {n}",
        "a validated copy",
        lambda: Matrix(rows),
        lambda: baselines.copy_and_validate(rows),
    )
    for operation, function, baseline in [
        ("A @ v", lambda: A @ vector, multiply_vector),
        ("A + B", lambda: A + A, add_rows),
        ("2.5 * A", lambda: 2.5 * A, scale_rows),
    ]:
        compare_speed(f"{operation}, n = {n}", "a Python loop", function, baseline)


def compare_explanation(n):
    rows = (RNG.integers(1, 9, (n, n)) + 30 * np.eye(n, dtype=int)).tolist()

    def explain_inverse():
        explanation = explain("inverse", rows)
        return explanation.result, str(explanation)

    compare_speed(
        f"explain, n = {n}",
        "a Python loop",
        explain_inverse,
        lambda: baselines.explain_inverse(rows),
        extract=lambda result: list(result[0]),
    )


def report_product_ratios(n):
    """Print the time of each operation as a multiple of the time of `A @ A`."""
    array = RNG.normal(size=(n, n))
    A = Matrix(array)
    symmetric = Matrix(array + array.T)
    tall = Matrix(RNG.normal(size=(4 * n, n)))
    b = RNG.normal(size=4 * n).tolist()
    small_ints = Matrix(RNG.integers(-9, 10, (n, n)))
    nearly_singular = Matrix([array[1] + 1e-4 * array[0], *array[1:]])

    for operation, function, target in [
        ("product of small ints", lambda: small_ints @ small_ints, 0.6),
        ("inverse", A.inverse, None),
        ("inverse, two rows 1e-4 apart", nearly_singular.inverse, None),
        ("QR", A.qr, 2),
        ("`lstsq`, 4n x n", lambda: tall.lstsq(b), 8),
        ("`pinv`", A.pinv, 6),
        ("`pinv`, 2n x n", tall[: 2 * n, :].pinv, 6),
        ("`pinv`, 4n x n", tall.pinv, 6),
        ("`eigh`", symmetric.eigh, 8),
        ("`svd`", A.svd, 15),
        ("`eig`", A.eig, 25),
        ("`expm`", A.expm, 10),
    ]:
        seconds, product_seconds = measure_pair(function, lambda: A @ A)
        ratio = seconds / product_seconds
        target_text = target or ""
        if target and ratio > target:
            target_text = f"{target} **missed**"
        label = f"{operation}, n = {n}"
        print_row(label, format_duration(seconds), f"{ratio:.1f}", target_text)


def compare_with_loops():
    print_comparison_header("Matrices against hand-written loops")
    for n in (3, 64):
        compare_elementary_operations(n)
    compare_explanation(6)
    title = "Factorizations of normal random matrices, in n x n products"
    print_header(title, ["operation"], ["time", "products", "target"])
    for n in (64, 128):
        report_product_ratios(n)


def compare_size_with_numpy(n):
    array = np.array(make_random_rows(n))
    A = Matrix(array)

    for operation, function, baseline, extract in [
        ("multiply", lambda: A @ A, lambda: array @ array, None),
        ("inverse", A.inverse, lambda: np.linalg.inv(array), None),
        ("SVD", A.svd, lambda: np.linalg.svd(array), lambda result: result[1]),
    ]:
        label = f"{operation}, n = {n}"
        compare_speed(label, "NumPy", function, baseline, extract=extract)


def compare_with_numpy():
    print_comparison_header("Matrices against NumPy, excluding import time")
    for n in (3, 16, 128):
        compare_size_with_numpy(n)
