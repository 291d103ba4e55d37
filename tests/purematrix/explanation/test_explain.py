"""The results and the printed steps of `explain`."""

import re
from fractions import Fraction
from functools import cache

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy.parsing import sympy_parser

from purematrix import Matrix, MatrixError, explain, hstack
from purematrix.numeric.surd import Surd
from tests.helpers.strategies import random_generators

ROW_OPERATIONS = ("swap", "clear", "scale")
LAMBDA = sympy.Symbol("t")
TRANSFORMATIONS = (
    *sympy_parser.standard_transformations,
    sympy_parser.implicit_multiplication,
    sympy_parser.convert_xor,
)
sizes = st.integers(1, 4)


@cache
def parse_text(text):
    return evaluate_text(text).expand()


def evaluate_text(text, **values):
    """Evaluate one side of a printed formula with SymPy."""
    text = re.sub(r"\blambda\b", "t", text)
    names = {"i": sympy.I, "t": LAMBDA, **values}
    return sympy.parse_expr(text, names, transformations=TRANSFORMATIONS)


def evaluate_sides(step, **values):
    """Return the value of the equal right sides of `name = a = b`."""
    _, *sides = step.operation.split(" ~ ")[0].split(" = ")
    (value,) = {sympy.expand(evaluate_text(side, **values)) for side in sides}
    return value


def read_printed_matrix(step):
    """Return the matrix of a step from its text, in which surds are exact."""
    lines = [line.strip("[] ").replace("|", "") for line in str(step).split("\n")[1:]]
    return sympy.Matrix(
        [list(map(parse_text, re.split(r"  +", line))) for line in lines]
    )


def replay_row_operations(steps, matrix):
    """Apply each printed row operation, compare the matrices, and return the last."""
    matrix = sympy.Matrix(matrix)
    for step in steps:
        if step.kind not in ROW_OPERATIONS:
            continue
        target, arrow, expression = step.operation.split(" ", 2)
        i = int(target[1:]) - 1
        if arrow == "<->":
            matrix.row_swap(i, int(expression[1:]) - 1)
        else:
            factors = [
                parse_text(expression).coeff(sympy.Symbol(f"R{k + 1}"))
                for k in range(matrix.rows)
            ]
            matrix[i, :] = (sympy.Matrix([factors]) * matrix).expand()
        assert read_printed_matrix(step) == matrix
    return matrix


def assert_valid_latex(explanation):
    latex = explanation._repr_latex_()
    assert latex.count("{") == latex.count("}")
    assert latex.count("\\begin") == latex.count("\\end")
    assert not re.search(r"(?<!\\)lambda|<-|~", latex)
    for sentence in re.findall(r"\\text\{(.*?)\}", latex):
        assert not re.search("[_^|]", re.sub(r"\$.*?\$", "", sentence))


def make_small_matrix(rng, m, n):
    return Matrix(rng.integers(-2, 3, (m, n)) * (rng.random((m, n)) < 0.7)).exact()


@given(random_generators, st.integers(1, 5))
def test_results_are_exact_and_printed_steps_replay(rng, n):
    A = Matrix(rng.integers(-2, 3, (n, n)))
    expected_results = {
        "inverse": A.exact().inverse() if A.rank() == n else None,
        "rref": A.exact().rref(),
        "determinant": A.determinant(),
        "lu": A.exact().lu(),
    }

    for operation, expected in expected_results.items():
        explanation = explain(operation, A)

        assert explanation.result == expected
        replay_row_operations(explanation, explanation[0].matrix.tolist())
        assert_valid_latex(explanation)
    assert explain("multiply", A, A.T).result == A @ A.T


@given(random_generators, sizes, sizes)
def test_rank_steps_replay(rng, m, n):
    A = make_small_matrix(rng, m, n)

    explanation = explain("rank", A)

    echelon = replay_row_operations(explanation, A.tolist())
    assert echelon.is_echelon
    assert explanation.result == sum(map(any, echelon.tolist())) == A.rank()
    assert_valid_latex(explanation)


@given(random_generators, sizes, sizes)
def test_null_space_steps_replay(rng, m, n):
    A = make_small_matrix(rng, m, n)
    exact = sympy.Matrix(A.tolist())

    explanation = explain("null_space", A)

    assert replay_row_operations(explanation, exact) == exact.rref()[0]
    vectors = explanation.result.T.tolist()
    assert vectors == list(map(list, exact.nullspace()))
    assert ("only the zero vector" in str(explanation)) == (not vectors)
    for vector in vectors:
        unknowns = {f"x{j + 1}": x for j, x in enumerate(vector)}
        for step in explanation:
            if step.operation.startswith("x"):
                assert evaluate_sides(step, **unknowns) == unknowns[step.operation[:2]]
    assert_valid_latex(explanation)


@given(random_generators, st.integers(1, 5))
def test_cofactor_expansion_steps_replay(rng, n):
    A = make_small_matrix(rng, n, n)

    explanation = explain("cofactor_expansion", A)

    values = {}
    for step in explanation[1:]:
        if step.kind != "expand":
            values[step.operation.split(" = ")[0]] = evaluate_sides(step)
    for step in explanation[1:]:
        value = values[step.operation.split(" = ")[0]]
        assert evaluate_sides(step, **values) == value
        if step.matrix:
            assert step.matrix.determinant() == value
    assert explanation.result == values["det A"] == sympy.Matrix(A.tolist()).det()
    assert_valid_latex(explanation)


def test_cofactor_expansion_uses_line_with_most_zeros():
    explanation = explain("cofactor_expansion", [[1, 0, 2], [3, 4, 5], [6, 0, 7]])

    assert explanation[1].operation == "det A = 4 M1"
    assert explanation[1].reason == "A, along its column 2"


@given(random_generators, sizes, sizes)
def test_gram_schmidt_steps_replay(rng, m, n):
    A = make_small_matrix(rng, m, n)
    exact = sympy.Matrix(A.tolist())

    explanation = explain("gram_schmidt", A)

    vectors = {f"a{j + 1}": exact.col(j) for j in range(n)}
    for step in explanation:
        if step.kind == "projection":
            a, u = (vectors[name] for name in re.findall(r"\w+", step.operation)[:2])
            assert evaluate_sides(step) == a.dot(u) / u.dot(u)
        elif step.kind == "skip":
            assert not any(evaluate_text(step.operation[:-4], **vectors))
        elif step.kind == "vector":
            name, expression = step.operation.split(" = ")
            vectors[name] = evaluate_text(expression, **vectors)
            assert vectors[name] == read_printed_matrix(step)
    basis = sympy.GramSchmidt(exact.columnspace())
    assert list(vectors.values())[n:] == basis
    assert explanation.result.T.tolist() == list(map(list, basis))
    if basis:
        expected = sympy.Matrix.hstack(*[vector.normalized() for vector in basis])
        assert read_printed_matrix(explanation[-1]) == expected
    assert_valid_latex(explanation)


@given(random_generators, sizes, st.integers(1, 3))
def test_lstsq_steps_replay(rng, m, n):
    A = make_small_matrix(rng, m, n)
    b = make_small_matrix(rng, m, 1)

    explanation = explain("lstsq", A, b.flatten())

    gram, projections = [step.matrix for step in explanation if step.kind == "product"]
    assert (gram, projections) == (A.T @ A, A.T @ b)
    reduced = replay_row_operations(explanation, hstack(gram, projections).tolist())
    x = sympy.Matrix(explanation.result)
    assert reduced[:, :n] * x == reduced[:, n]
    assert x == sympy.Matrix(A.tolist()).pinv() * sympy.Matrix(b.tolist())
    residual = b - A @ Matrix.column(explanation.result)
    assert explanation[-2].matrix == residual
    assert evaluate_sides(explanation[-1]) == (residual.T @ residual)[0, 0]
    assert_valid_latex(explanation)


@given(random_generators, sizes, st.sampled_from([1, 2]))
def test_eig_steps_replay(rng, n, denominator):
    A = make_small_matrix(rng, n, n) / denominator
    exact = sympy.Matrix(A.tolist())
    polynomial = exact.charpoly(LAMBDA)

    explanation = explain("eig", A)

    assert explanation.result == A.eigenspaces()
    eigenvector_count = 0
    for index, step in enumerate(explanation):
        if step.kind == "coefficient":
            expected = (-1) ** index * polynomial.all_coeffs()[index]
            assert evaluate_sides(step) == expected
        elif step.kind in ("polynomial", "factor"):
            assert evaluate_sides(step) == polynomial.as_expr()
        elif step.kind == "eigenvalue":
            start = index
        elif step.kind == "eigenvectors":
            eigenvector_count += step.matrix.cols
            if " = " in explanation[start].operation:
                shifted = exact - evaluate_sides(explanation[start]) * sympy.eye(n)
                reduced = replay_row_operations(explanation[start:index], shifted)
                basis = read_printed_matrix(step)
                assert not any((shifted * basis).expand())
                assert basis.cols == n - sum(map(any, reduced.tolist()))
    assert ("not diagonalizable" in str(explanation)) == (eigenvector_count < n)
    if eigenvector_count == n:
        P, D = explanation[-2].matrix, explanation[-1].matrix
        assert (A @ P).is_close(P @ D)
        assert P.rank() == n
    assert_valid_latex(explanation)


def test_eig_prints_surds():
    explanation = explain("eig", [[1, 1], [1, 0]])

    assert "lambda = (1 + sqrt(5))/2 ~ 1.61803" in str(explanation)
    assert r"\lambda = \frac{1 + \sqrt{5}}{2} \approx 1.61803" in explanation.latex()


def test_surd_outside_float_range_raises():
    with pytest.raises(MatrixError, match="overflows the float range"):
        Surd(10**308, 10**308, 2).compute_approximation()


def test_surd_is_rounded_without_cancellation():
    D = explain("eig", [[10**20, 1], [1, 0]])[-1].matrix

    assert D.diagonal_entries() == [-1e-20, 1e20]


@pytest.mark.parametrize("operation", ["inverse", "gram_schmidt", "lstsq", "multiply"])
def test_long_entries_are_rejected(operation):
    rows = [[Fraction(1, 10**900 + j) for j in range(50)]] * 50
    operands = [rows, rows] if operation in ("lstsq", "multiply") else [rows]

    with pytest.raises(MatrixError, match=r"limit for exact arithmetic.* \d+ bits"):
        explain(operation, *operands)


def test_singular_matrix_names_dependent_column():
    explanation = explain("inverse", [[1, 2], [2, 4]])

    assert "column 2 is a linear combination" in str(explanation)


def test_system_with_unique_solution():
    assert explain("solve", [[2, 1], [7, 4]], [3, 11]).result == [1, 1]


def test_inconsistent_system():
    explanation = explain("solve", [[1, 2], [2, 4]], [1, 3])

    assert explanation.result is None
    assert "0 = 1" in str(explanation)


def test_underdetermined_system():
    explanation = explain("solve", [[1, 2], [2, 4]], [1, 2])

    assert explanation.result == [1, 0]
    assert explanation.family.flatten() == [-2, 1]
    assert "x1 = 1 - 2 x2" in str(explanation)


def test_floats_are_read_as_decimals():
    assert explain("inverse", [[0.1]]).result == Matrix([[10]])


@pytest.mark.parametrize(
    "arguments",
    [
        ("svd", [[1]]),
        ("solve", [[1]]),
        ("rref", [[1]], [1]),
        ("rref", [[1j]]),
        ("rref", [[1] * 51]),
        ("eig", Matrix.identity(11)),
        ("cofactor_expansion", Matrix.identity(9)),
    ],
)
def test_invalid_arguments_raise(arguments):
    with pytest.raises(MatrixError, match="explain"):
        explain(*arguments)
